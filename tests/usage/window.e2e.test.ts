import { afterAll, expect, test } from 'vitest'
import { recordQuota } from '../../src/session/agents/claude/quota.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { createLineFactory, writeSession } from '../sessions/lines.ts'

const HOUR_MS = 3_600_000
const sandbox = await createSandbox()
afterAll(() => sandbox.close())

test.runIf(process.platform === 'linux')('the Sessions page has tokens, and gauges once there is a quota', async () => {
  const { home, claudeConfig } = sandbox.paths
  const line = createLineFactory('shop')
  writeSession(claudeConfig, 'shop', [line.prompt('Fix the cart'), line.reply('Fixed.')])
  const desktop = await startDesktop(sandbox)
  const panel = await desktop.openPanel('Sessions')
  await panel.getByText('Tokens in the last 7 days').click()
  await panel.getByRole('row', { name: /2K 20 48K 0 50K/ }).waitFor()
  expect(await panel.getByRole('progressbar').count()).toBe(0)

  const measuredAt = Date.now() - 2.5 * HOUR_MS
  recordQuota(home, claudeConfig, [
    { window: 'five_hour', percent: 83.5, resetsAt: Date.now() + HOUR_MS, measuredAt },
    { window: 'seven_day', percent: 12, resetsAt: Date.now() + 72 * HOUR_MS, measuredAt },
  ])
  expect(await panel.getByRole('progressbar', { name: '5 hours' }).getAttribute('value')).toBe('83.5')
  await panel.getByText('Updated 2h ago').waitFor()
  await (await desktop.getPage('bubbles')).getByText(/83% of the 5-hour limit/).waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await panel.getByRole('button', { name: /Fix the cart/ }).click()
  await panel.getByText('50K tokens used').waitFor()
})
