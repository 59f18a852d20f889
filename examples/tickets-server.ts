import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'

const DAY_MS = 86_400_000
const TICKETS_A_DAY = 5

const MADE_UP = [
  { subject: 'Invoice PDF is blank', area: 'Billing', priority: 'high' },
  { subject: 'Reset link has expired', area: 'Sign-in', priority: 'normal' },
  { subject: 'CSV export drops accents', area: 'Reports', priority: 'normal' },
  { subject: 'Card was charged twice', area: 'Billing', priority: 'high' },
  { subject: 'Chart is slow to load', area: 'Reports', priority: 'low' },
  { subject: 'Code by text never arrives', area: 'Sign-in', priority: 'high' },
  { subject: 'Change of billing address', area: 'Billing', priority: 'low' },
]

export type Ticket = (typeof MADE_UP)[number] & { id: string; status: 'open' | 'solved' }

/** A date always has the same tickets, and the next day has others. */
function ticketsOf(date: string): Ticket[] {
  const first = Math.abs(Date.parse(date) / DAY_MS) * TICKETS_A_DAY
  return Array.from({ length: TICKETS_A_DAY }, (_, index) => {
    const number = first + index
    const ticket = MADE_UP[number % MADE_UP.length] as (typeof MADE_UP)[number]
    return { id: `T-${number % 10_000}`, ...ticket, status: number % 3 === 0 ? 'solved' : 'open' }
  })
}

/** An example MCP server over Streamable HTTP: a help desk with one tool, and made-up tickets. */
export const ticketsServer = createMcpHandler(() => {
  const server = new McpServer({ name: 'example-tickets', version: '1.0.0' })
  server.registerTool(
    'list_tickets',
    {
      description: 'Lists the made-up support tickets that were opened on a date.',
      inputSchema: z.object({ date: z.iso.date().describe('YYYY-MM-DD') }),
      annotations: { readOnlyHint: true },
    },
    ({ date }) => ({ content: [{ type: 'text', text: JSON.stringify({ date, tickets: ticketsOf(date) }) }] }),
  )
  return server
})
