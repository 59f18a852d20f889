'use client'

import { Cpu, Pencil, Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { PriceOffers } from '@/components/caps/price-offer'
import { useOperation } from '@/components/data/use-operation'
import { useLive } from '@/components/data/use-read'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Confirm } from '@/components/ui/dialog'
import { EmptyState } from '@/components/ui/empty-state'
import { Menu, MenuItem } from '@/components/ui/menu'
import { PageHeader } from '@/components/ui/page-header'
import { DEFAULT_PROVIDER_ID } from '@/lib/base/provider-kinds'
import { SECOND } from '@/lib/base/time'
import type { ProviderList, ProviderView } from '@/lib/subjects/providers/schemas'
import { AddProvider, EditProvider } from './provider-dialogs'
import { TestProvider } from './test-provider'

export function ProviderSettings({ initial }: { initial: ProviderList }): ReactNode {
  const t = useTranslations('providers')
  // One page holds as many providers as a workspace may have.
  const { items, default: fromServer, blocked } = useLive('listProviders', {}, initial, 10 * SECOND)
  return (
    <>
      <PageHeader
        title={t('title')}
        description={t('description')}
        actions={<AddProvider primary blocked={blocked.add} />}
      />
      {items.length === 0 && !fromServer ? (
        <EmptyState icon={<Cpu />} title={t('empty.title')}>
          {t('empty.text')}
        </EmptyState>
      ) : (
        <ul className={cn(CARD_STYLE, 'divide-y')}>
          {fromServer && (
            <Row
              name={t('default')}
              facts={[t(`kinds.${fromServer.kind}`), fromServer.model, t('defaultFacts')]}
              ollama={fromServer.ollama}
            >
              <TestProvider
                provider={{ ...fromServer, id: DEFAULT_PROVIDER_ID, name: t('default') }}
                blocked={blocked.test}
              />
            </Row>
          )}
          {items.map((provider) => (
            <ProviderRow key={provider.id} provider={provider} whyNoTest={blocked.test} />
          ))}
        </ul>
      )}
      <PriceOffers />
    </>
  )
}

function ProviderRow({ provider, whyNoTest }: { provider: ProviderView; whyNoTest: string | null }): ReactNode {
  const t = useTranslations('providers')
  const remove = useOperation('deleteProvider', { success: t('deleted') })
  const [dialog, setDialog] = useState<'edit' | 'delete'>()
  const close = (): void => setDialog(undefined)
  const { id, name, kind, baseUrl, hasKey, agentCount, ollama, blocked } = provider
  const facts = [
    t(`kinds.${kind}`),
    baseUrl && new URL(baseUrl).host,
    t(hasKey ? 'hasKey' : 'noKey'),
    t('agentCount', { count: agentCount }),
  ]
  return (
    <Row name={name} facts={facts} ollama={ollama}>
      <TestProvider provider={provider} blocked={whyNoTest} />
      <Menu label={t('actions', { name })}>
        <MenuItem icon={<Pencil />} disabledReason={blocked.edit} onSelect={() => setDialog('edit')}>
          {t('edit')}
        </MenuItem>
        <MenuItem danger icon={<Trash2 />} disabledReason={blocked.delete} onSelect={() => setDialog('delete')}>
          {t('delete')}
        </MenuItem>
      </Menu>
      <EditProvider provider={provider} open={dialog === 'edit'} onOpenChange={close} />
      <Confirm
        danger
        title={t('deleteTitle', { name })}
        description={t('deleteText')}
        action={remove}
        input={{ id }}
        submitLabel={t('delete')}
        open={dialog === 'delete'}
        onOpenChange={close}
      />
    </Row>
  )
}

interface RowProps {
  name: string
  facts: (string | null)[]
  ollama: boolean
  children: ReactNode
}

function Row({ name, facts, ollama, children }: RowProps): ReactNode {
  const t = useTranslations('providers')
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-3 text-sm">
      <div className="flex min-w-0 flex-1 flex-col gap-0.5">
        <h2 title={name} className="truncate font-medium">
          {name}
        </h2>
        <p className="wrap-anywhere text-muted text-xs">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <div className="flex shrink-0 items-center gap-2">{children}</div>
      {ollama && <p className="w-full text-warning text-xs">{t('ollama')}</p>}
    </li>
  )
}
