import { clamp } from 'es-toolkit'
import { Braces } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { toJson } from '@/components/start-form/input-draft'
import { Button } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Textarea } from '@/components/ui/input'
import type { JsonObject } from '@/lib/base/schemas'
import { type ArgumentDraft, readArguments, textOfArgument } from './argument-draft'

const MOST_ROWS = 14
/** About as many as fit on one line of a phone. */
const CHARACTERS_PER_ROW = 40

interface ArgumentEditorProps {
  asked: JsonObject
  draft: ArgumentDraft
  onChange(draft: ArgumentDraft): void
}

export function ArgumentEditor({ asked, draft, onChange }: ArgumentEditorProps): ReactNode {
  const t = useTranslations('approvals.tool')
  if ('json' in draft) {
    return (
      <Field label={t('arguments')} name="input">
        <Text isJson value={draft.json} onChange={(json) => onChange({ json })} />
      </Field>
    )
  }
  const reading = readArguments(asked, draft)
  return (
    <>
      {Object.entries(asked).map(([name, value]) => (
        <Field key={name} label={name} name={`input.${name}`}>
          <Text
            isJson={typeof value !== 'string'}
            value={draft.edits.get(name) ?? textOfArgument(value)}
            onChange={(text) => onChange({ edits: new Map(draft.edits).set(name, text) })}
          />
        </Field>
      ))}
      <Button
        variant="ghost"
        size="sm"
        icon={<Braces />}
        className="-ml-2 self-start"
        disabledReason={'input' in reading ? null : t('notJson', { cause: reading.cause })}
        onClick={() => 'input' in reading && onChange({ json: toJson(reading.input) })}
      >
        {t('asJson')}
      </Button>
    </>
  )
}

function Text(props: { isJson: boolean; value: string; onChange(value: string): void }): ReactNode {
  const { isJson, value, onChange } = props
  const rows = Math.max(value.split('\n').length, Math.ceil(value.length / CHARACTERS_PER_ROW))
  return (
    <Textarea
      rows={clamp(rows, 1, MOST_ROWS)}
      autoCapitalize="off"
      spellCheck={!isJson}
      className={isJson ? 'font-mono' : undefined}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  )
}
