import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Form } from '@/components/ui/form'
import { Notice } from '@/components/ui/notice'
import type { ProviderTest, ProviderView } from '@/lib/subjects/providers/schemas'
import { ModelField } from './model-field'

type Tested = Pick<ProviderView, 'id' | 'name' | 'kind'> & { model?: string }

export function TestProvider({ provider, blocked }: { provider: Tested; blocked: string | null }): ReactNode {
  const t = useTranslations('providers.test')
  const title = t('label', { name: provider.name })
  return (
    <Dialog
      title={title}
      description={t('description')}
      trigger={
        <Button size="sm" aria-label={title} disabledReason={blocked}>
          {t('button')}
        </Button>
      }
    >
      <TestForm provider={provider} />
    </Dialog>
  )
}

function TestForm({ provider }: { provider: Tested }): ReactNode {
  const t = useTranslations('providers.test')
  const test = useOperation('testProvider')
  const [model, setModel] = useState(provider.model ?? '')
  const [outcome, setOutcome] = useState<ProviderTest>()
  return (
    <Form
      action={test}
      toInput={() => ({ id: provider.id, model: model.trim() || undefined })}
      onDone={setOutcome}
      footer={
        <Button type="submit" variant="primary" className="ml-auto" pending={test.pending}>
          {t('button')}
        </Button>
      }
    >
      <ModelField name="model" provider={provider} value={model} onChange={setModel} optional />
      {outcome && !test.pending && !test.error && (
        <Notice role="status" tone={outcome.ok ? 'success' : 'danger'} className="wrap-anywhere">
          {outcome.message}
        </Notice>
      )}
    </Form>
  )
}
