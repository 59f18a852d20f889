import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { Keeping } from '@/components/data/use-kept-draft'
import { Button, ButtonLink } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'

/** Says that the form opened with earlier changes, or that its changes cannot be kept. */
export function KeptNotice({ restoredAt, failed, discard }: Keeping): ReactNode {
  const t = useTranslations('editor.kept')

  function startOver(): void {
    discard()
    // The button goes with the notice.
    document.querySelector('main')?.focus()
  }

  if (failed) {
    return (
      <Notice tone="warning" role="alert">
        {t('failed')}
      </Notice>
    )
  }
  return (
    restoredAt && (
      <Notice
        role="status"
        action={
          <Button size="sm" onClick={startOver}>
            {t('discard')}
          </Button>
        }
      >
        {t.rich('restored', { time: () => <Time value={restoredAt} /> })}
      </Notice>
    )
  )
}

/** The one way out of a form that does not keep its changes. It says so once there are any. */
export function CancelLink({ href, unsaved, failed, forget }: Keeping & { href: string }): ReactNode {
  const t = useTranslations('editor')
  return (
    <>
      <ButtonLink variant="ghost" href={href} onNavigate={forget}>
        {t(unsaved ? 'kept.cancel' : 'cancel')}
      </ButtonLink>
      {unsaved && !failed && <p className="ml-auto text-muted text-xs">{t('kept.note')}</p>}
    </>
  )
}
