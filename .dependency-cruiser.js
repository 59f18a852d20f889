/** The layers of lib, lowest first. Each may import only from itself and from those before it, types included. */
const LAYERS = [
  'base',
  'cron',
  'timing',
  'markdown',
  'forms',
  'protocol',
  'net',
  'kit',
  'settings',
  'db',
  'context',
  'subjects/access',
  'subjects/audit',
  'subjects/alerts',
  'subjects/auth',
  'subjects/workspace',
  'subjects/providers',
  'subjects/tool-servers',
  'subjects/agents',
  'subjects/missions',
  'subjects/secrets',
  'subjects/runs',
  'subjects/schedules',
  'subjects/calendars',
  'subjects/people',
  'workflows/health',
  'workflows/history',
  'workflows/execution',
  'workflows/registration',
  'workflows/notifications',
  'workflows/reports',
  'workflows/config',
  'workflows/operations',
  'drivers/supervaizer',
  'drivers/endpoint',
  'drivers/a2a',
  'drivers/http',
  'drivers/models',
  'drivers/tools',
  'drivers/builtin',
  'engine',
  'api',
  'server',
  'cli',
]

const TEST_FILE = '\\.test\\.ts$'

/** Matches the files of these layers. An import through the `@/` alias is matched as it is written. */
const inLayers = (layers) => `^(@/)?lib/(${layers.join('|')})(/|$)`

// The swc parser stands in for TypeScript 7, which has no JavaScript API. This tool does not let it read JSX,
// so biome.json holds the rules for app and components.
export default {
  forbidden: [
    ...LAYERS.map((layer, index) => ({
      name: `layer-${layer}`,
      comment: `lib/${layer} may import only from the layers before it in .dependency-cruiser.js.`,
      severity: 'error',
      from: { path: inLayers([layer]) },
      to: {
        path: '^(@/)?(app|bench|bin|components|e2e|examples|lib|test)/',
        pathNot: inLayers(LAYERS.slice(0, index + 1)),
      },
    })),
    {
      name: 'no-layer',
      comment: 'Every file of lib belongs to a layer. Give a new folder its place in .dependency-cruiser.js.',
      severity: 'error',
      from: { path: '^lib/', pathNot: inLayers(LAYERS) },
      to: {},
    },
  ],
  options: {
    parser: 'swc',
    exclude: [TEST_FILE, 'node_modules', '^lib/db/generated/'],
    enhancedResolveOptions: { extensions: ['.ts', '.js'] },
  },
}
