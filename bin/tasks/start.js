import './ready.js'

// Studio runs in this very process, so signals reach it and the exit code is its own.
process.argv.splice(2, 0, 'start')
await import('../studio.js')
