/** The protocol's names, shared by both ends of the wire. */
export const METHODS = { invoke: 'supervaizer/action.invoke', load: 'supervaizer/surface.load' } as const

/** `start` also names the surface that holds the start form. */
export const ACTIONS = {
  start: 'job.start',
  sync: 'job.sync',
  stop: 'job.stop',
  submit: 'step.awaiting.submit',
  getOutput: 'artifact.get',
} as const

export const SURFACES = { awaiting: 'case.step.awaiting', stepDetail: 'case.step.detail' } as const

export const EVENTS = {
  register: 'server.register',
  jobUpdated: 'supervaizer.v2.job.updated',
  refreshRequested: 'supervaizer.v2.job.refresh_requested',
  caseStarted: 'agent.case.start',
  caseUpdated: 'agent.case.update',
} as const

export const RPC_ERRORS = {
  parse: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  handlerFailed: -32603,
  unknownAction: -32010,
  unknownSurface: -32011,
  tokenRefused: -32030,
} as const

export const KEY_HEADER = 'x-api-key'
export const TOKEN_HEADER = 'x-supervaize-workspace-authorization'
export const HEALTH_PATH = '/.well-known/health'
export const JWKS_PATH = '/.well-known/jwks.json'

export function audienceOf(serverId: string): string {
  return `supervaizer-server:${serverId}`
}

export function listActionOf(resource: string): string {
  return `resource.${resource}.list`
}
