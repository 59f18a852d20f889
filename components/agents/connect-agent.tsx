import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { AddEndpoint } from '@/components/endpoints/add-endpoint'
import { Button } from '@/components/ui/button'
import { RadioGroup } from '@/components/ui/choice'
import { CopyBlock } from '@/components/ui/copy-block'
import { Dialog } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { Form, textsOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import type { ConnectionSettings } from '@/lib/subjects/agents/schemas'
import { exportLines } from './export-lines'

export interface ConnectAgentProps {
  connection: ConnectionSettings
  whyNoKey: string | null
  onClose(): void
}

function Step({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <li className="marker:font-medium marker:text-muted">
      <h3 className="mb-2 font-medium">{title}</h3>
      {children}
    </li>
  )
}

const KINDS = ['remote', 'a2a', 'http'] as const

type Kind = (typeof KINDS)[number]

export function ConnectAgent({ onClose, ...registering }: ConnectAgentProps): ReactNode {
  const t = useTranslations()
  const [kind, setKind] = useState<Kind>('remote')
  // A secret that is shown only once must not be lost to a click on another kind.
  const [isChosen, setChosen] = useState(false)
  const options = KINDS.map((value) => ({
    value,
    label: t(`endpoints.kinds.${value}`),
    hint: t(`endpoints.kindHints.${value}`),
  }))
  return (
    <Dialog open wide onOpenChange={onClose} title={t('agents.connect.title')}>
      {/* Only an admin adds the other kinds. */}
      {!isChosen && !registering.whyNoKey && (
        <RadioGroup<Kind> label={t('endpoints.kind')} options={options} value={kind} onChange={setKind} />
      )}
      {kind === 'remote' ? (
        <RegisteringSteps {...registering} onSecret={() => setChosen(true)} />
      ) : (
        <AddEndpoint key={kind} kind={kind} onSecret={() => setChosen(true)} />
      )}
    </Dialog>
  )
}

type StepsProps = Omit<ConnectAgentProps, 'onClose'> & { onSecret(): void }

function RegisteringSteps({ connection, whyNoKey, onSecret }: StepsProps): ReactNode {
  const t = useTranslations('agents.connect')
  const keys = useTranslations('settings.keys')
  const [key, setKey] = useState<string>()
  const create = useOperation('createKey')
  const settings = connection.variables.map(({ name, value }) => ({ name, value: value ?? key ?? t('placeholder') }))
  return (
    <ol className="flex list-decimal flex-col gap-5 pl-5 text-sm">
      <Step title={t('makeKey')}>
        {whyNoKey && <p className="text-muted">{t('askAdmin')}</p>}
        {key && (
          <Notice tone="warning" role="status">
            {t('keyIncluded')}
          </Notice>
        )}
        {!whyNoKey && !key && (
          <Form
            action={create}
            toInput={(data) => ({ kind: 'agent', ...textsOf(data, ['name']) })}
            onDone={(made) => {
              setKey(made.key)
              onSecret()
            }}
          >
            <Field name="name" label={t('keyName')} hint={keys('nameHint')}>
              <div className="flex gap-2">
                <Input required autoComplete="off" />
                <Button type="submit" pending={create.pending}>
                  {keys('create')}
                </Button>
              </div>
            </Field>
          </Form>
        )}
      </Step>
      <Step title={t('paste')}>
        <CopyBlock label={t('settings')} text={exportLines(settings)} />
      </Step>
      <Step title={t('start')}>
        <p className="text-muted">{t.rich('startText', { code: (text) => <code>{text}</code> })}</p>
      </Step>
    </ol>
  )
}
