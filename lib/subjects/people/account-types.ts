import type { Role } from '@/lib/base/actor'
import type { Locale } from '@/lib/base/locale'
import type { Result } from '@/lib/base/result'
import type { Cookie } from '@/lib/subjects/auth/cookie'
import type { Callback } from '@/lib/subjects/auth/oidc'
import type { SsoProblem } from '@/lib/subjects/auth/sso-problems'

export interface Membership {
  id: string
  slug: string
  name: string
  role: Role
  /** The workspace requires a second factor, and stays shut until the person has one. */
  needsSecondFactor?: true
}

export interface SignedIn {
  user: { id: string; name: string; email: string }
  locale: Locale
  /** By name. Empty for someone who has been removed from every workspace. */
  workspaces: Membership[]
}

/** Where to go once signed in: the slug of a workspace, or null for someone who has none. */
export interface Landing {
  workspace: string | null
}

export interface InvitationPreview {
  workspaceName: string
  email: string
  role: Role
  invitedBy: string
  /**
   * What the page must ask for: a name and a new password (`create`), the existing account's password (`password`), a
   * whole sign-in, since a password would not do (`sign_in`), or nothing, since that account is signed in (`none`).
   */
  needs: 'create' | 'password' | 'sign_in' | 'none'
  /** The address of another account, which accepting would sign this browser out of. */
  signedInAs: string | null
  /** Where a reset link would come from, should the account's password be forgotten. */
  resetBy: 'email' | 'admin' | 'operator'
}

export interface ResetPreview {
  email: string
  /** The name of the workspace whose invitation the link also accepts. */
  joins: string | null
}

export interface DevicePreview {
  code: string
  clientName: string
  address: string
  requestedAt: string
  /** Those in which the person may issue an agent key. */
  workspaces: Membership[]
}

export interface SsoOffer {
  name: string | null
  required: boolean
}

/** Where single sign-on sends the browser next, or why it cannot. */
export type SsoTurn = { goTo: string } | { problem: SsoProblem }

export interface Security {
  hasPassword: boolean
  /** Why the person cannot have or change a password. */
  whyNoPassword: string | null
  /** Null without a second factor. */
  recoveryCodesLeft: number | null
}

export interface RecoveryCodes {
  codes: string[]
}

export interface ProfileEdit {
  name?: string
  locale?: Locale
  base?: { name?: string }
}

export type Step<Input, Value> = (
  headers: Headers,
  locale: Locale,
  input: Input,
) => Promise<Result<Value> & { cookies: Cookie[] }>

type Nothing = Record<string, never>

/** What a person does outside any workspace. No step throws; `cookies` is empty unless it signs in or out. */
export interface AccountSteps {
  /** What the sign-in page may offer. */
  readOptions: Step<
    Nothing,
    { needsSetup: boolean; canEmail: boolean; minPasswordLength: number; sso: SsoOffer | null }
  >
  readSetup: Step<{ token: string }, null>
  /** `workspace` is its name; the slug is made from it. */
  completeSetup: Step<{ token: string; name: string; email: string; password: string; workspace: string }, Landing>
  signIn: Step<{ email: string; password: string }, Landing>
  signInByLink: Step<{ token: string }, Landing>
  startSso: Step<{ next: string }, SsoTurn>
  finishSso: Step<Callback, SsoTurn>
  /** Every way of signing in leaves someone who has a second factor signed out, with a challenge to answer. */
  readChallenge: Step<Nothing, { email: string } | null>
  answerChallenge: Step<{ code: string }, null>
  signOut: Step<Nothing, null>
  readInvitation: Step<{ token: string }, InvitationPreview>
  acceptInvitation: Step<{ token: string; name?: string; password?: string }, Landing>
  /** Returns the same result whether or not the address has an account. */
  requestReset: Step<{ email: string }, null>
  readReset: Step<{ token: string }, ResetPreview>
  completeReset: Step<{ token: string; password: string }, Landing>
  changePassword: Step<{ currentPassword: string; newPassword: string }, null>
  readSecurity: Step<Nothing, Security>
  /** This and the next two need the password too, when the account has one. */
  beginSecondFactor: Step<{ password?: string }, { uri: string }>
  renewRecoveryCodes: Step<{ password?: string; code: string }, RecoveryCodes>
  turnOffSecondFactor: Step<{ password?: string; code: string }, null>
  confirmSecondFactor: Step<{ code: string }, RecoveryCodes>
  updateProfile: Step<ProfileEdit, null>
  createWorkspace: Step<{ name: string; slug?: string }, Membership>
  readDevice: Step<{ code: string }, DevicePreview>
  approveDevice: Step<{ code: string; workspace: string }, null>
  denyDevice: Step<{ code: string }, null>
}
