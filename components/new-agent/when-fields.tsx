import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { DraftProps } from '@/components/editor/draft'
import { KindFields, SuggestionButton } from '@/components/editor/kind-fields'
import { DaysOff, ZoneField } from '@/components/editor/timing-fields'
import type { PreviewState } from '@/components/editor/use-preview'
import { Disclosure } from '@/components/ui/disclosure'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'

interface WhenFieldsProps extends DraftProps {
  zone: string
  previewing: PreviewState
}

/** The schedule editor's timing, with the zone and the days off folded away. */
export function WhenFields({ draft, change, zone, previewing }: WhenFieldsProps): ReactNode {
  const t = useTranslations('agents.flow.when')
  const { preview, problem, failed } = previewing
  const first = preview?.next.find(({ note }) => !note)
  const fieldProps = { draft, change, zone, problem }
  return (
    <>
      <KindFields {...fieldProps} />
      {preview && !failed && (
        <div aria-live="polite" className="flex flex-col gap-2">
          <p className="rounded-lg bg-canvas px-3 py-2 text-sm">
            <span className="font-medium">{preview.description}</span>
            <span className="block text-muted">
              {preview.timezone.replaceAll('_', ' ')}
              {first && (
                <> · {t.rich('first', { time: () => <Time value={first.at} zone={zone} format="weekday" /> })}</>
              )}
            </span>
          </p>
          {preview.warnings.map(({ message }) => (
            <Notice key={message} tone="warning">
              {message}
            </Notice>
          ))}
        </div>
      )}
      <SuggestionButton {...fieldProps} preview={preview} />
      <Disclosure summary={t('more')}>
        <div className="flex flex-col gap-4">
          <ZoneField {...fieldProps} />
          <DaysOff draft={draft} change={change} />
        </div>
      </Disclosure>
    </>
  )
}
