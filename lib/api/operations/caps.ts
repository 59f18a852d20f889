import {
  capsQuerySchema,
  capsSchema,
  modelPriceQuerySchema,
  modelPriceSchema,
  unpricedAgentsSchema,
} from '@/lib/workflows/reports/cap-schemas'
import { getCaps, getModelPrice, listUnpricedAgents } from '@/lib/workflows/reports/caps'
import { operation } from '../operation'

export const capOperations = {
  getCaps: operation({
    http: 'GET /api/caps',
    summary: "Read the workspace's monthly cap and a mission's, and whether either is spent",
    input: capsQuerySchema,
    output: capsSchema,
    run: getCaps,
  }),
  listUnpricedAgents: operation({
    http: 'GET /api/unpriced-agents',
    summary: 'List the agents that a cap cannot restrain, since their runs have no price',
    input: capsQuerySchema,
    output: unpricedAgentsSchema,
    run: listUnpricedAgents,
  }),
  getModelPrice: operation({
    http: 'GET /api/model-price',
    summary: "Say what a provider's model costs, if it has a price",
    input: modelPriceQuerySchema,
    output: modelPriceSchema,
    run: getModelPrice,
  }),
}
