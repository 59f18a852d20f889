'use client'

import { Pencil } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { perform } from '@/components/data/perform'
import { useAction } from '@/components/data/use-action'
import { useLive, useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { TextLink } from '@/components/ui/link'
import { Money } from '@/components/ui/money'
import { Notice } from '@/components/ui/notice'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { Caps } from '@/lib/workflows/reports/cap-schemas'

const EVERY_MS = 10 * SECOND

/** The workspace's monthly cap, or a mission's beside it. */
export function CapSection({ missionId, initial }: { missionId?: string; initial: Caps }): ReactNode {
  const t = useTranslations('missions.caps')
  const caps = useLive('getCaps', { missionId }, initial, EVERY_MS)
  return (
    <div id="caps">
      <Section title={t('title')} actions={<EditCap missionId={missionId} caps={caps} />}>
        <Card className="flex flex-col gap-3">
          <DescriptionList>
            {(missionId ? (['mission', 'workspace'] as const) : (['workspace'] as const)).map((of) => (
              <Description key={of} term={t(of)}>
                {caps[of] === null ? t('none') : <Money dollars={caps[of]} />}
              </Description>
            ))}
          </DescriptionList>
          {caps.blocked.start && <Notice tone="warning">{caps.blocked.start}</Notice>}
          {(caps.mission ?? caps.workspace) !== null && <Unrestrained missionId={missionId} />}
        </Card>
      </Section>
    </div>
  )
}

function EditCap({ missionId: id, caps }: { missionId?: string; caps: Caps }): ReactNode {
  const t = useTranslations()
  const workspace = useWorkspace()
  const update = useAction(
    async (edit: Omit<InputOf<'updateMission'>, 'id'> & InputOf<'updateWorkspace'>) => {
      const result = await (id
        ? perform(workspace, 'updateMission', { id, ...edit })
        : perform(workspace, 'updateWorkspace', edit))
      return result.ok ? { ...result, value: null } : result
    },
    { success: t('missions.caps.saved') },
  )
  return (
    <EditDialog
      subject={{ maxCostPerMonth: id ? caps.mission : caps.workspace }}
      title={t('missions.caps.title')}
      description={t('missions.caps.text')}
      trigger={
        <Button size="sm" icon={<Pencil />} disabledReason={caps.blocked.edit}>
          {t('missions.caps.edit')}
        </Button>
      }
      submitLabel={t('ui.save')}
      action={update}
      toInput={(data, base) => ({ maxCostPerMonth: textOf(data, 'maxCostPerMonth').trim() || null, base })}
    >
      {({ maxCostPerMonth }) => (
        <Field name="maxCostPerMonth" label={t('missions.caps.amount')} hint={t('missions.caps.hint')}>
          <Input inputMode="decimal" autoComplete="off" defaultValue={maxCostPerMonth ?? ''} />
        </Field>
      )}
    </EditDialog>
  )
}

function Unrestrained({ missionId }: { missionId?: string }): ReactNode {
  const t = useTranslations('missions.caps')
  const workspace = useWorkspace()
  const { data } = useRead('listUnpricedAgents', { missionId })
  if (!data?.items.length) return null
  return (
    <Notice tone="warning">
      <p>{t('unrestrained', { count: data.items.length })}</p>
      <ul className="wrap-anywhere mt-1 list-disc pl-5">
        {data.items.map(({ name, displayName, model }) => (
          <li key={name}>
            <TextLink href={`/w/${workspace}/agents/${encodeURIComponent(name)}`}>{displayName}</TextLink>{' '}
            {model ? t('noPrice', { model }) : t('noCost')}
          </li>
        ))}
        {data.more && <li>{t('more')}</li>}
      </ul>
    </Notice>
  )
}
