import { attempt } from 'es-toolkit'
import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { FormDialog } from '@/components/ui/dialog'
import { Disclosure } from '@/components/ui/disclosure'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input, Textarea } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { Select } from '@/components/ui/select'
import { DEFAULT_BASE_URLS, looksLikeOllama, PROVIDER_KINDS, type ProviderKind } from '@/lib/base/provider-kinds'
import type { ProviderView } from '@/lib/subjects/providers/schemas'
import { PriceFields, readPrices } from './price-fields'

/** Ollama is an OpenAI-compatible server, which people look for by its name. */
type KindChoice = ProviderKind | 'ollama'

const OLLAMA_URL = 'http://127.0.0.1:11434/v1'
const EXAMPLE_URLS = {
  ...DEFAULT_BASE_URLS,
  azure: 'https://my-resource.openai.azure.com',
  'openai-compatible': 'https://openrouter.ai/api/v1',
}

function kindOf(choice: KindChoice): ProviderKind {
  return choice === 'ollama' ? 'openai-compatible' : choice
}

function readFields(data: FormData): Pick<ProviderView, 'name' | 'kind' | 'baseUrl' | 'options' | 'prices'> {
  const optionsText = textOf(data, 'options').trim() || '{}'
  return {
    name: textOf(data, 'name'),
    kind: kindOf(textOf(data, 'kind') as KindChoice),
    baseUrl: textOf(data, 'baseUrl').trim() || null,
    // What is no JSON is sent as text, so that the server refuses it and names the field.
    options: attempt(() => JSON.parse(optionsText))[1] ?? optionsText,
    prices: readPrices(data),
  }
}

function ProviderFields({ provider }: { provider?: ProviderView }): ReactNode {
  const t = useTranslations('providers')
  const [choice, setChoice] = useState<KindChoice>(provider?.kind ?? 'openai')
  // Until they are typed in, the name and the address follow the kind.
  const [typedName, setName] = useState(provider?.name)
  const [typedUrl, setUrl] = useState(provider?.baseUrl ?? undefined)
  const name = typedName ?? t(`kinds.${choice}`)
  const baseUrl = typedUrl ?? (choice === 'ollama' ? OLLAMA_URL : '')
  const kind = kindOf(choice)
  const hasOwnUrl = kind in DEFAULT_BASE_URLS
  const { options = {}, prices = {} } = provider ?? {}
  const hasOptions = Object.keys(options).length > 0
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field name="kind" label={t('fields.kind')}>
          <Select
            value={choice}
            onChange={setChoice}
            options={[...PROVIDER_KINDS, 'ollama' as const].map((value) => ({ value, label: t(`kinds.${value}`) }))}
          />
        </Field>
        <Field name="name" label={t('fields.name')}>
          <Input value={name} onChange={({ target }) => setName(target.value)} autoComplete="off" />
        </Field>
      </div>
      <Field
        name="apiKey"
        label={t('fields.apiKey')}
        hint={t(provider?.hasKey ? 'fields.apiKeyKeep' : 'fields.apiKeyHint')}
        optional={kind === 'openai-compatible'}
      >
        <Input type="password" autoComplete="new-password" />
      </Field>
      {provider?.hasKey && <Checkbox name="removeKey" label={t('fields.removeKey')} />}
      <Field
        name="baseUrl"
        label={t('fields.baseUrl')}
        hint={t(hasOwnUrl ? 'fields.baseUrlHint' : kind === 'azure' ? 'fields.azureHint' : 'fields.compatibleHint')}
        optional={hasOwnUrl}
      >
        <Input
          type="url"
          value={baseUrl}
          onChange={({ target }) => setUrl(target.value)}
          placeholder={EXAMPLE_URLS[kind]}
          autoComplete="off"
          spellCheck={false}
        />
      </Field>
      {(choice === 'ollama' || looksLikeOllama({ name, baseUrl })) && <Notice tone="warning">{t('ollama')}</Notice>}
      <Disclosure summary={t('fields.more')} defaultOpen={hasOptions || Object.keys(prices).length > 0}>
        <div className="flex flex-col gap-4">
          <Field name="options" label={t('fields.options')} hint={t('fields.optionsHint')} optional>
            <Textarea
              defaultValue={hasOptions ? JSON.stringify(options, null, 2) : ''}
              placeholder='{"temperature": 0.2}'
              spellCheck={false}
              className="font-mono"
            />
          </Field>
          <PriceFields prices={prices} />
        </div>
      </Disclosure>
    </>
  )
}

interface AddProviderProps {
  /** Why none can be added. */
  blocked?: string | null
  primary?: boolean
  onAdded?(provider: ProviderView): void
}

export function AddProvider({ blocked, primary, onAdded }: AddProviderProps): ReactNode {
  const t = useTranslations('providers')
  const create = useOperation('createProvider', { success: t('added') })
  return (
    <FormDialog
      title={t('add')}
      trigger={
        <Button variant={primary ? 'primary' : undefined} icon={<Plus />} disabledReason={blocked}>
          {t('add')}
        </Button>
      }
      action={create}
      submitLabel={t('submit')}
      toInput={(data) => ({ ...readFields(data), apiKey: textOf(data, 'apiKey') })}
      onDone={onAdded}
    >
      <ProviderFields />
    </FormDialog>
  )
}

interface EditProviderProps {
  provider: ProviderView
  open: boolean
  onOpenChange(open: boolean): void
}

export function EditProvider({ provider, ...state }: EditProviderProps): ReactNode {
  const t = useTranslations()
  const update = useOperation('updateProvider', { success: t('providers.saved') })
  return (
    <EditDialog
      subject={provider}
      {...state}
      title={t('providers.editTitle')}
      action={update}
      submitLabel={t('ui.save')}
      toInput={(data, { id, name, kind, baseUrl, options, prices }) => ({
        id,
        ...readFields(data),
        apiKey: textOf(data, 'apiKey').trim() || (data.has('removeKey') ? null : undefined),
        base: { name, kind, baseUrl, options, prices },
      })}
    >
      {(opened) => <ProviderFields provider={opened} />}
    </EditDialog>
  )
}
