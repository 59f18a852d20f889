import { z } from 'zod'
import { byIdSchema, pageQuery } from '@/lib/base/schemas'
import {
  createProvider,
  deleteProvider,
  getProvider,
  listProviders,
  updateProvider,
} from '@/lib/subjects/providers/providers'
import {
  createProviderSchema,
  modelListSchema,
  providerIdSchema,
  providerListSchema,
  providerSchema,
  providerTestSchema,
  testProviderSchema,
  updateProviderSchema,
} from '@/lib/subjects/providers/schemas'
import { creation, operation } from '../operation'

/** This brings in the AI SDK, so it is loaded on first use. */
const loadProbe = () => import('@/lib/drivers/models/probe')

export const providerOperations = {
  listProviders: operation({
    http: 'GET /api/providers',
    summary: 'List the AI providers',
    input: z.strictObject(pageQuery),
    output: providerListSchema,
    run: listProviders,
  }),
  createProvider: creation({
    http: 'POST /api/providers',
    summary: 'Add an AI provider',
    input: createProviderSchema,
    output: providerSchema,
    status: 201,
    create: createProvider,
    replay: getProvider,
  }),
  getProvider: operation({
    http: 'GET /api/providers/{id}',
    summary: 'Read an AI provider',
    input: byIdSchema,
    output: providerSchema,
    run: getProvider,
  }),
  updateProvider: operation({
    http: 'PATCH /api/providers/{id}',
    summary: 'Change an AI provider',
    input: updateProviderSchema,
    output: providerSchema,
    run: updateProvider,
  }),
  deleteProvider: operation({
    http: 'DELETE /api/providers/{id}',
    summary: 'Delete an AI provider that no agent uses',
    input: byIdSchema,
    output: providerSchema,
    run: deleteProvider,
  }),
  listProviderModels: operation({
    http: 'GET /api/providers/{id}/models',
    summary: 'Ask an AI provider for its models',
    input: providerIdSchema,
    output: modelListSchema,
    run: async (studio, actor, input) => (await loadProbe()).listProviderModels(studio, actor, input),
  }),
  testProvider: operation({
    http: 'POST /api/providers/{id}/test',
    summary: 'Check that an AI provider answers',
    input: testProviderSchema,
    output: providerTestSchema,
    run: async (studio, actor, input) => (await loadProbe()).testProvider(studio, actor, input),
  }),
}
