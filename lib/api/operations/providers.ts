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
  providerListSchema,
  providerSchema,
  updateProviderSchema,
} from '@/lib/subjects/providers/schemas'
import { creation, operation } from '../operation'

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
}
