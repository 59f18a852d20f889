import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Card, Section } from '@/components/ui/card'
import { CopyBlock } from '@/components/ui/copy-block'
import { Disclosure } from '@/components/ui/disclosure'

const AUTHORIZATION = 'Bearer YOUR_API_KEY'

export function ConnectAssistant({ url }: { url: string }): ReactNode {
  const t = useTranslations('settings.keys.assistant')
  const file = { mcpServers: { studio: { type: 'http', url, headers: { Authorization: AUTHORIZATION } } } }
  const command = `claude mcp add --transport http studio ${url} --header "Authorization: ${AUTHORIZATION}"`
  return (
    <Section title={t('title')} description={t('text')} className="mt-4">
      <Card className="flex flex-col gap-3">
        <p className="text-sm">{t('how')}</p>
        <CopyBlock label={t('address')} text={url} />
        <Disclosure summary={t('file')}>
          <CopyBlock label={t('file')} text={JSON.stringify(file, null, 2)} />
        </Disclosure>
        <Disclosure summary={t('command')}>
          <CopyBlock label={t('command')} text={command} />
        </Disclosure>
      </Card>
    </Section>
  )
}
