import { z } from 'zod'
import type { AgentDefinition } from '../../lib/kit'
import { checkWith } from './check'

const inputSchema = z.strictObject({ title: z.string().trim().min(1), points: z.string().trim().min(1) })

const REVIEW_FIELDS = [
  { id: 'text', label: 'Text', type: 'text', required: true, description: 'Change it if you wish.' },
  { id: 'approved', label: 'Approve this announcement', type: 'boolean' },
]

/** Asks a person, and gives its product as a step's output, which Studio takes for the run's result. */
export const announcer: AgentDefinition = {
  slug: 'announcer',
  name: 'Announcer',
  description: 'Drafts an announcement from your points, and asks a person to review it.',
  scheduledStart: true,
  timeoutSeconds: 60,
  form: {
    fields: [
      { id: 'title', label: 'Title', required: true, default: 'This week' },
      {
        id: 'points',
        label: 'Points',
        type: 'text',
        required: true,
        description: 'One on each line.',
        default: 'The office is closed on Friday\nExpenses are due on Monday',
      },
    ],
  },
  check: checkWith(inputSchema),
  async run({ input, step, ask, setMetadata }) {
    const { title, points } = inputSchema.parse(input)
    const lines = points.split('\n').filter((line) => line.trim())
    const draft = await step('Draft', ({ output }) => {
      const content = [`# ${title}\n`, ...lines.map((line) => `- ${line.trim()}`)].join('\n')
      output({ title: 'Draft', content })
      return content
    })
    const { text, approved } = await ask('Review the announcement', {
      document: { text: draft, field: 'text' },
      fields: REVIEW_FIELDS,
      submitLabel: 'Send review',
    })
    setMetadata({ points: lines.length, approved: approved === true, edited: text !== draft })
    if (approved !== true) throw new Error('The announcement was not approved.')
    await step('Finish', ({ output }) => output({ title: 'Announcement', content: String(text) }))
  },
}
