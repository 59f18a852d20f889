import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { CopyBlock } from '@/components/ui/copy-block'
import { ValueList } from '@/components/ui/value-list'
import type { JsonObject } from '@/lib/base/schemas'

/** A built-in agent's whole input is its prompt. */
export function promptOf(input: JsonObject): string | null {
  return Object.keys(input).length === 1 && typeof input.taskPrompt === 'string' ? input.taskPrompt : null
}

export function RunInput({ input }: { input: JsonObject }): ReactNode {
  const t = useTranslations('runs.run')
  const prompt = promptOf(input)
  if (Object.keys(input).length === 0) return <p className="text-muted text-sm">{t('noInput')}</p>
  if (prompt) return <CopyBlock label={t('prompt')} text={prompt} />
  return (
    <CopyBlock label={t('input')} text={JSON.stringify(input, null, 2)}>
      <ValueList values={input} />
    </CopyBlock>
  )
}
