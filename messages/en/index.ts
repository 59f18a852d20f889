import agents from './agents.json'
import alerts from './alerts.json'
import api from './api.json'
import approvals from './approvals.json'
import audit from './audit.json'
import auth from './auth.json'
import builtin from './builtin.json'
import calendars from './calendars.json'
import config from './config.json'
import cron from './cron.json'
import editor from './editor.json'
import endpoints from './endpoints.json'
import errors from './errors.json'
import explain from './explain.json'
import form from './form.json'
import inbox from './inbox.json'
import missions from './missions.json'
import operations from './operations.json'
import overview from './overview.json'
import palette from './palette.json'
import placeholders from './placeholders.json'
import protocol from './protocol.json'
import providers from './providers.json'
import reasons from './reasons.json'
import recovery from './recovery.json'
import results from './results.json'
import runs from './runs.json'
import scheduleResults from './scheduleResults.json'
import schedules from './schedules.json'
import secrets from './secrets.json'
import settings from './settings.json'
import signIn from './signIn.json'
import status from './status.json'
import steps from './steps.json'
import timeline from './timeline.json'
import timing from './timing.json'
import toolServers from './toolServers.json'
import ui from './ui.json'
import usage from './usage.json'

export const en = {
  agents,
  alerts,
  api,
  approvals,
  audit,
  auth,
  builtin,
  calendars,
  config,
  cron,
  editor,
  endpoints,
  errors,
  explain,
  form,
  inbox,
  missions,
  operations,
  overview,
  palette,
  placeholders,
  protocol,
  providers,
  reasons,
  recovery,
  results,
  runs,
  scheduleResults,
  schedules,
  secrets,
  settings,
  signIn,
  status,
  steps,
  timeline,
  timing,
  toolServers,
  ui,
  usage,
}
