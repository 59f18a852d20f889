'use client'

import { SearchX } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, SearchFilter } from '@/components/ui/filters'
import { PageHeader } from '@/components/ui/page-header'
import { Pager } from '@/components/ui/pager'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { Page } from '@/lib/base/paging'
import type { MemberView } from '@/lib/subjects/people/schemas'
import { Invite } from './invitations'
import { MemberMenu } from './member-menu'

export function Members({
  members,
  whyNotManage,
  canEmail,
}: {
  members: Page<MemberView>
  whyNotManage: string | null
  canEmail: boolean
}): ReactNode {
  const t = useTranslations('settings.people')
  const ui = useTranslations('ui')
  const factor = useTranslations('signIn.secondFactor')
  const format = useFormatter()
  const secondFactor: Column<MemberView> = {
    header: factor('title'),
    width: 'w-36',
    cell: ({ hasSecondFactor }) => factor(hasSecondFactor ? 'has' : 'hasNot'),
  }
  const columns: Column<MemberView>[] = [
    {
      header: t('person'),
      cell: ({ name, email, isMe }) => (
        <>
          <div className="flex items-center gap-2">
            <span title={name} className="truncate font-medium">
              {name}
            </span>
            {isMe && <Badge>{t('you')}</Badge>}
          </div>
          <CellNote>{email}</CellNote>
        </>
      ),
    },
    { header: t('role'), width: 'w-36', cell: ({ role }) => ui(`role.${role}`) },
    ...(whyNotManage ? [] : [secondFactor]),
    { header: t('missions'), width: 'w-36', cell: ({ missionCount }) => format.number(missionCount) },
    {
      header: t('joined'),
      width: 'w-36',
      hideBelow: 'md',
      cell: ({ joinedAt }) => <Time value={joinedAt} format="date" />,
    },
    { header: ui('actions'), width: 'w-14', control: true, cell: (member) => <MemberMenu member={member} /> },
  ]
  return (
    <>
      <PageHeader
        title={ui('nav.people')}
        description={t('description')}
        actions={<Invite whyNot={whyNotManage} canEmail={canEmail} />}
      />
      <FilterBar names={['search']}>
        <SearchFilter name="search" label={t('search')} />
      </FilterBar>
      <Table
        label={t('members')}
        columns={columns}
        rows={members.items}
        rowKey={({ id }) => id}
        empty={<EmptyState icon={<SearchX />} title={t('noMatch')} />}
      />
      <Pager nextCursor={members.nextCursor} />
    </>
  )
}
