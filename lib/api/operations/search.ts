import { findByName, findByNameSchema, foundSchema } from '@/lib/workflows/reports/find-by-name'
import { operation } from '../operation'

export const searchOperations = {
  findByName: operation({
    http: 'GET /api/search',
    summary: 'Find schedules, agents and missions by name, whatever the case and accents',
    input: findByNameSchema,
    output: foundSchema,
    run: findByName,
  }),
}
