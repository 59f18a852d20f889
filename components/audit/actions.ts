import { useMessages } from 'next-intl'

/** Each known action's wording, by its code, such as `schedule.paused`. */
export function useActionLabels(): Map<string, string> {
  const { actions } = useMessages().audit
  return new Map(
    Object.entries(actions).flatMap(([subject, verbs]) =>
      Object.entries(verbs).map(([verb, label]) => [`${subject}.${verb}`, label]),
    ),
  )
}

/** The page of an entry's subject, under the workspace, where it has one. */
export function subjectPath({ action, subjectId }: { action: string; subjectId: string }): string | undefined {
  const folder = { schedule: 'schedules', run: 'runs', mission: 'missions' }[action.split('.')[0] ?? '']
  return folder && action !== 'schedule.deleted' ? `${folder}/${subjectId}` : undefined
}
