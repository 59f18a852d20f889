import { Command, Option } from 'commander'
import { version } from '@/package.json'
import { addApiCommands, addFileCommands } from './commands'
import { reportFailure } from './output'

// Each action imports its command when it runs, so that help and offline commands load no server code.
const program = new Command('studio')
  .description('Starts AI agents on a calendar.')
  .version(version)
  .showHelpAfterError('Add --help to see how this command is used.')

const dataOption = new Option('--data <dir>', 'folder of the embedded database (default: STUDIO_DATA, or ./data)')
const jsonOption = new Option('--json', 'print the result as JSON')

program
  .command('start')
  .description('Run the dashboard, the API and the scheduling engine.')
  .option('--port <number>', 'port to listen on; 0 takes a free one (default: PORT, or 3000)')
  .option('--host <address>', 'address to listen on (default: STUDIO_HOST, or 127.0.0.1)')
  .option('--config <file>', 'a studio.yaml to apply before any schedule is armed; a bad one stops the start')
  .addOption(dataOption)
  .addOption(jsonOption)
  .addHelpText('after', '\nWith DATABASE_URL and STUDIO_SECRET set, Studio runs on PostgreSQL, as one node or several.')
  .action(async (options) => (await import('./start')).start(options))

program
  .command('init')
  .description('Create a workspace, its admin and two keys, without a browser.')
  .requiredOption('--email <address>', 'the admin’s e-mail address')
  .requiredOption('--password-stdin', 'read the admin’s password from standard input')
  .requiredOption('--workspace <slug>', 'the workspace’s name in addresses, such as acme')
  .addOption(dataOption)
  .addOption(jsonOption)
  .addHelpText(
    'after',
    '\nWith the embedded database, stop the server first. Example:\n' +
      '  studio init --email admin@example.com --workspace acme --password-stdin < password.txt',
  )
  .action(async (options) => (await import('./init')).init(options))

function onAccount(name: string): Command {
  return program
    .command(name)
    .argument('<email>')
    .addOption(dataOption)
    .addOption(jsonOption)
    .addHelpText(
      'after',
      '\nGive it the server’s settings, such as STUDIO_URL. With the embedded database, stop the server first.',
    )
}

onAccount('reset-password')
  .description('Print a one-time link with which someone sets a new password.')
  .action(async (email, options) => (await import('./reset-password')).resetPassword(email, options))

onAccount('sign-in-link')
  .description('Print a one-time link that signs someone in, even where single sign-on is required.')
  .action(async (email, options) => (await import('./accounts')).signInLink(email, options))

onAccount('reset-second-factor')
  .description('Remove someone’s lost second factor.')
  .action(async (email, options) => (await import('./accounts')).resetSecondFactor(email, options))

onAccount('unlink-sso')
  .description('Forget which identity at the single sign-on provider opens an account.')
  .action(async (email, options) => (await import('./accounts')).unlink(email, options))

program
  .command('backup')
  .description('Write all the data to one file. Studio may be running.')
  .argument('[file]', 'which must not exist yet (default: studio-TIME.backup.gz)')
  .addOption(dataOption)
  .addOption(jsonOption)
  .addHelpText('after', '\nThe secret is not in the file, and a restore needs it. Keep it too, apart.')
  .action(async (file, options) => (await import('./backup')).backup(file, options))

program
  .command('restore')
  .description('Fill a new data folder, or an empty PostgreSQL database, from a backup. Its workspaces come up frozen.')
  .argument('<file>')
  .addOption(dataOption)
  .addOption(jsonOption)
  .addHelpText(
    'after',
    '\nIt needs the secret of the data. Example:\n' +
      '  STUDIO_SECRET=$(cat data/secret) studio restore studio.backup.gz --data restored',
  )
  .action(async (file, options) => (await import('./restore')).restore(file, options))

program
  .command('rotate-secret')
  .description('Encrypt all the data with a new secret. Stop every node first. If it is interrupted, run it again.')
  .addOption(dataOption)
  .addOption(jsonOption)
  .addHelpText(
    'after',
    '\nA secret that is kept in the data folder is replaced there. With STUDIO_SECRET, give the new one too:\n' +
      '  STUDIO_NEW_SECRET=$(cat new-secret.txt) studio rotate-secret',
  )
  .action(async (options) => (await import('./rotate-secret')).rotate(options))

addFileCommands(program, jsonOption)
addApiCommands(program, jsonOption)

await program.parseAsync().catch((error: unknown) => reportFailure(error))
