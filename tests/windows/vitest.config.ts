import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['tests/windows/*.wine.ts'],
    globalSetup: 'tests/windows/kit/global-setup.ts',
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    maxWorkers: 1,
  },
})
