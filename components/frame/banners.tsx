import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { ReadError } from '@/components/data/use-read'
import { Button, ButtonLink } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'
import type { WorkspaceView } from '@/lib/subjects/workspace/schemas'

/** What changes the meaning of every page: nothing starts, or what is shown is no longer current. */
export function Banners({ workspace, error }: { workspace: WorkspaceView; error: ReadError | null }): ReactNode {
  const t = useTranslations('ui.banner')
  const { slug, freeze, engineHealthy } = workspace
  const lostAccess = error?.failure && error.failure.status < 500
  return (
    <div aria-live="polite" className="flex flex-col gap-2 empty:absolute">
      {error && (
        <Notice
          tone="warning"
          action={
            lostAccess && (
              <Button size="sm" onClick={() => location.reload()}>
                {t('reload')}
              </Button>
            )
          }
        >
          {t(lostAccess ? 'lostAccess' : 'disconnected')}
        </Notice>
      )}
      {!engineHealthy && (
        <Notice
          tone="danger"
          action={
            <ButtonLink size="sm" href={`/w/${slug}/status`}>
              {t('seeStatus')}
            </ButtonLink>
          }
        >
          {t('engineDown')}
        </Notice>
      )}
      {freeze && (
        <Notice
          action={
            <ButtonLink size="sm" href={`/w/${slug}/settings/workspace`}>
              {t('seeFreeze')}
            </ButtonLink>
          }
        >
          <p className="line-clamp-3">
            <strong className="font-semibold">{t('frozen')}</strong>{' '}
            {freeze.until
              ? t.rich('frozenUntil', {
                  time: () => freeze.until && <Time value={freeze.until} zone={freeze.untilZone} />,
                })
              : t('frozenOpen')}{' '}
            {freeze.note && <q>{freeze.note}</q>}
          </p>
        </Notice>
      )}
    </div>
  )
}
