import { join } from 'node:path'
import { reportFailure } from '@/lib/cli/output'
import { stopRequested } from '@/lib/server/shutdown'
import { startStudio } from '@/lib/server/start'
import { createLog } from '@/lib/settings/log'
import { PACKAGE_ROOT } from '@/lib/settings/root'
import { readSettings } from '@/lib/settings/settings'
import { startDemoMailbox } from './mailbox'
import { prepareDemo } from './prepare'

/** Not the usual one, so that the demo can run beside a real Studio. */
const DEMO_PORT = '3100'

async function runDemo(): Promise<void> {
  const mailbox = await startDemoMailbox()
  // Only the port is read from the environment, so the demo cannot touch a real database or mail server.
  const settings = readSettings({
    PORT: process.env.PORT || DEMO_PORT,
    STUDIO_DATA: join(PACKAGE_ROOT, 'data-demo'),
    STUDIO_LOG_LEVEL: 'warn',
    SMTP_URL: mailbox.smtpUrl,
  })
  const log = createLog(settings)
  const stopping = stopRequested(log)
  const { studio, stop } = await startStudio({ settings, log })
  const { signInLink, digestLink, close } = await prepareDemo(studio)

  const digest = digestLink
    ? `\nThen read a digest of made-up tickets, written by a stand-in model (a fixed script, not an AI):\n  ${digestLink}\n`
    : ''
  console.log(`The demo is running. This one-time link signs you in:
  ${signInLink}
${digest}
The demo's emails go to this mailbox, and no further:
  ${mailbox.link}

docs/tutorial.md shows how to make an agent of your own.
"Machine check" starts at the top of every minute.
Start the agent Announcer, and it asks you to review its draft under Approvals.
Start the agent Switchboard to make Prime counter withdraw, and later return.
Word counter speaks A2A, and Echo plain HTTP.
Ctrl-C stops the demo. Delete data-demo to begin afresh.`)

  await stopping
  await stop()
  await Promise.all([close(), mailbox.close()])
  // Next has no way to release all that it holds.
  process.exit(0)
}

await runDemo().catch(reportFailure)
