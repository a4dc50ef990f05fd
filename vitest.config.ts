import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config'

const INTEGRATION_TESTS = 'tests/**/*.integration.test.ts'
const END_TO_END_TESTS = 'tests/**/*.e2e.test.ts'

const unitProject: TestProjectInlineConfiguration = {
  extends: true,
  test: { name: 'unit', include: ['tests/**/*.test.ts'], exclude: [INTEGRATION_TESTS, END_TO_END_TESTS] },
}

// These need /proc and a POSIX shell, and the end-to-end tests Xvfb too.
const linuxProjects: TestProjectInlineConfiguration[] = [
  { extends: true, test: { name: 'integration', include: [INTEGRATION_TESTS] } },
  { extends: true, test: { name: 'e2e', include: [END_TO_END_TESTS], globalSetup: 'tests/kit/global-setup.ts' } },
]

export default defineConfig({
  test: {
    projects: [unitProject, ...(process.platform === 'linux' ? linuxProjects : [])],
    // Tests start real programs; these timeouts detect a hang and do not measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    maxWorkers: 2,
  },
})
