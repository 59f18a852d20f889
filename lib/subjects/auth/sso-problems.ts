/** Why single sign-on let nobody in. It travels in the address of the sign-in page, which words it. */
export const SSO_PROBLEMS = [
  'off',
  'unreachable',
  'expired',
  'denied',
  'failed',
  'tooMany',
  'unverified',
  'domain',
  'notInvited',
  'otherIdentity',
] as const

export type SsoProblem = (typeof SSO_PROBLEMS)[number]

/** The message is for the operator's log. */
export class SsoError extends Error {
  constructor(
    readonly problem: SsoProblem,
    detail: string = problem,
  ) {
    super(detail)
  }
}
