import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button, ButtonLink } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { Field } from '@/components/ui/field'
import { Form, textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import type { CardView, EndpointKind } from '@/lib/subjects/agents/endpoint-schemas'
import { CardSummary } from './card'
import { AccessFields, PromiseFields, readAccess } from './endpoint-fields'
import { SigningSecret } from './signing-secret'

interface AddEndpointProps {
  kind: EndpointKind
  /** Called once a secret is on screen. */
  onSecret(): void
}

function useAgentPath(): (agent: { name: string }) => string {
  const workspace = useWorkspace()
  return ({ name }) => `/w/${workspace}/agents/${encodeURIComponent(name)}`
}

export function AddEndpoint({ kind, onSecret }: AddEndpointProps): ReactNode {
  return kind === 'a2a' ? <AddA2a /> : <AddHttp onSecret={onSecret} />
}

function NameField({ suggested }: { suggested?: string }): ReactNode {
  const t = useTranslations('agents.fields')
  return (
    <Field name="name" label={t('name')}>
      <Input defaultValue={suggested} autoComplete="off" />
    </Field>
  )
}

function AddHttp({ onSecret }: Pick<AddEndpointProps, 'onSecret'>): ReactNode {
  const t = useTranslations('endpoints')
  const pathOf = useAgentPath()
  const create = useOperation('createAgent', { success: t('added') })
  const [added, setAdded] = useState<{ name: string; secret?: string }>()
  if (added) {
    return (
      <>
        <SigningSecret secret={added.secret ?? ''} />
        <ButtonLink variant="primary" className="self-end" href={pathOf(added)}>
          {t('open')}
        </ButtonLink>
      </>
    )
  }
  return (
    <Form
      action={create}
      toInput={(data) => ({
        name: textOf(data, 'name'),
        scheduledStart: data.has('scheduledStart'),
        http: { ...readAccess(data, 'http'), honoursKey: data.has('http.honoursKey') },
      })}
      onDone={(agent) => {
        setAdded(agent)
        onSecret()
      }}
      footer={
        <Button type="submit" variant="primary" className="ml-auto" pending={create.pending}>
          {t('add')}
        </Button>
      }
    >
      <NameField />
      <AccessFields kind="http" />
      <PromiseFields kind="http" />
    </Form>
  )
}

function readA2a(data: FormData): { cardUrl: string; headers?: Record<string, string> } {
  const { url: cardUrl, headers } = readAccess(data, 'a2a')
  return { cardUrl, headers }
}

/** The card is shown first, so that the admin sees where the credentials will go before they are stored. */
function AddA2a(): ReactNode {
  const t = useTranslations('endpoints')
  const preview = useOperation('previewAgentCard')
  const create = useOperation('createAgent', { success: t('added'), goTo: useAgentPath() })
  const [read, setRead] = useState<{ card: CardView; a2a: ReturnType<typeof readA2a> }>()
  return (
    <>
      {/* The card on screen is always that of the address and credentials on screen. */}
      <div onInput={() => setRead(undefined)}>
        <Form
          action={preview}
          toInput={(data) => ({ a2a: readA2a(data) })}
          onDone={(card, form) => {
            create.reset()
            setRead({ card, a2a: readA2a(new FormData(form)) })
          }}
          footer={
            !read && (
              <Button type="submit" variant="primary" className="ml-auto" pending={preview.pending}>
                {t('skills.read')}
              </Button>
            )
          }
        >
          <AccessFields kind="a2a" />
        </Form>
      </div>
      {read && (
        <Form
          action={create}
          toInput={(data) => ({
            name: textOf(data, 'name'),
            scheduledStart: data.has('scheduledStart'),
            a2a: { ...read.a2a, origin: read.card.origin },
          })}
          footer={
            <Button type="submit" variant="primary" className="ml-auto" pending={create.pending}>
              {t('add')}
            </Button>
          }
        >
          <Card role="status">
            <CardSummary card={read.card} hasCredentials={Boolean(read.a2a.headers)} />
          </Card>
          <NameField suggested={read.card.name} />
          <PromiseFields kind="a2a" />
        </Form>
      )}
    </>
  )
}
