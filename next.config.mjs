import { PHASE_PRODUCTION_SERVER } from 'next/constants.js'

/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  // Agents post to paths that end in a slash, and follow no redirect.
  skipTrailingSlashRedirect: true,
  // `npm test` checks types.
  typescript: { ignoreBuildErrors: true },
  // In development Next would print every poll, and the arguments of every action, passwords included.
  logging: { incomingRequests: false, serverFunctions: false },
  devIndicators: { position: 'bottom-right' },
  images: { unoptimized: true },
  // An installed package must not take the folder around it for its project.
  turbopack: { root: import.meta.dirname },
  outputFileTracingRoot: import.meta.dirname,
  experimental: { authInterrupts: true },
}

export default async function configure(phase) {
  // The plugin only guides the compiler, and needs sources that the package does not hold.
  if (phase === PHASE_PRODUCTION_SERVER) return config
  const { default: createNextIntlPlugin } = await import('next-intl/plugin')
  return createNextIntlPlugin('./app/i18n.ts')(config)
}
