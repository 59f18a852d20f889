import { ChevronRight } from 'lucide-react'
import { getFormatter, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { titled } from '@/app/read'
import { requireSession } from '@/app/session'
import { PasswordForm, ProfileForm, SignOutButton } from '@/components/account/account-forms'
import { SecondFactor } from '@/components/account/second-factor'
import { Card, Section } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { PageHeader } from '@/components/ui/page-header'
import { readOptions, readSecurity } from '../options'

export const generateMetadata = titled('ui.frame.account')

export default async function AccountPage(): Promise<ReactNode> {
  const { user, workspaces } = await requireSession()
  const { minPasswordLength } = await readOptions()
  const security = await readSecurity()
  const hasUsablePassword = security.hasPassword && !security.whyNoPassword
  const shut = workspaces.filter(({ needsSecondFactor }) => needsSecondFactor).map(({ name }) => name)
  const format = await getFormatter()
  const factor = await getTranslations('signIn.secondFactor')
  const t = await getTranslations('signIn.account')
  const ui = await getTranslations('ui')
  return (
    <>
      <PageHeader title={ui('frame.account')} actions={<SignOutButton />} />
      {shut.length > 0 && <Notice tone="warning">{factor('required', { workspaces: format.list(shut) })}</Notice>}
      <Section title={ui('frame.workspaces')}>
        {workspaces.length === 0 ? (
          <Notice>{t('noWorkspace')}</Notice>
        ) : (
          <Card className="p-1">
            {workspaces.map(({ slug, name, role }) => (
              <Link
                key={slug}
                href={`/w/${slug}`}
                className="flex h-10 items-center gap-2 rounded-md px-3 text-sm hover:bg-subtle"
              >
                <span className="flex-1 truncate font-medium">{name}</span>
                <span className="text-muted">{ui(`role.${role}`)}</span>
                <ChevronRight className="size-3.5 shrink-0 text-muted" />
              </Link>
            ))}
          </Card>
        )}
      </Section>
      <Section title={factor('title')} description={factor('text')}>
        <SecondFactor security={security} />
      </Section>
      <Section title={t('profile')}>
        <Card>
          <ProfileForm user={user} />
        </Card>
      </Section>
      <Section title={t('security')} description={hasUsablePassword && t('securityText')}>
        <Card className="text-sm">
          {hasUsablePassword ? (
            <PasswordForm minLength={minPasswordLength} />
          ) : (
            (security.whyNoPassword ?? t('noPassword'))
          )}
        </Card>
      </Section>
    </>
  )
}
