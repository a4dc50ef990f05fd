import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { getInheritedVariables } from '../../src/host/self-test/environment.ts'
import { createErrorOutcome } from '../../src/host/self-test/outcome.ts'
import { getColorShare, measureAlpha } from '../../src/host/self-test/pixels.ts'
import { serializeResult } from '../../src/host/self-test/serialize.ts'
import { TerminalUser } from '../../src/host/self-test/terminal-user.ts'

const SIZE = 20

/** Composites a gray window, whose alpha at each distance from its center is `getAlpha`, on `background`. */
function compositeWindow(getAlpha: (distance: number) => number, background: number, gray = 180) {
  const data = Uint8Array.from({ length: 3 * SIZE * SIZE }, (_, offset) => {
    const index = Math.floor(offset / 3)
    const alpha = getAlpha(Math.max(Math.abs((index % SIZE) - 10), Math.abs(Math.floor(index / SIZE) - 10)))
    return Math.round(alpha * gray + (1 - alpha) * background)
  })
  return { data, width: SIZE, height: SIZE }
}

describe('measureAlpha', () => {
  test.each([
    ['blended', (distance: number) => (distance < 5 ? 1 : distance === 5 ? 0.5 : 0), 0.203, 1],
    ['clipped', (distance: number) => Number(distance < 5), 0.203, 0],
    ['opaque', () => 1, 1, 0],
    ['absent', () => 0, 0, 0],
  ])('measures a window that is %s, whatever its color', async (_, getAlpha, opaqueShare, blendedEdgeShare) => {
    const property = fc.property(fc.integer({ min: 0, max: 255 }), (gray) => {
      const measurements = measureAlpha(compositeWindow(getAlpha, 0, gray), compositeWindow(getAlpha, 255, gray))
      expect(measurements).toEqual({ opaqueShare, blendedEdgeShare })
    })
    await fc.assert(property, { seed: 1, numRuns: 20 })
  })
})

test('a color matches under another color profile, but not with red and blue swapped', () => {
  const image = { data: Uint8Array.of(45, 88, 193, 200, 90, 20), width: 2, height: 1 }
  expect(getColorShare(image, [20, 90, 200])).toBe(0.5)
})

test('no credential, proxy or data directory is inherited', () => {
  const needed = { Path: 'C:\\bin', DISPLAY: ':0', XAUTHORITY: '/run/x', 'ProgramFiles(x86)': 'C:\\P' }
  const names = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_USE_BEDROCK AWS_PROFILE HOME
    HTTPS_PROXY CODEX_HOME XDG_CONFIG_HOME XDG_DATA_HOME CLAUDE_CONFIG_DIR BORI_HOME BORI_OWN SSH_AUTH_SOCK`.split(
    /\s+/,
  )
  expect(getInheritedVariables({ ...Object.fromEntries(names.map((name) => [name, 'x'])), ...needed })).toEqual(needed)
})

test.each([
  ['EACCES', 'EACCES'],
  ['/home/someone', null],
])('an error with the code %s is serialized without its message', (code, errorCode) => {
  const outcome = createErrorOutcome(Object.assign(new Error('cannot open /home/someone/file'), { code }))
  expect(serializeResult({ ...outcome, name: 'capture', durationMs: 3 })).toEqual({
    name: 'capture',
    status: 'failed',
    cause: 'error',
    errorCode,
    measurements: {},
    durationMs: 3,
  })
})

test.each([
  ['y', 'skipped'],
  ['', 'skipped'],
  ['n', 'failed'],
  ['ㅜ', 'failed'],
])('an action that was not observed, with the answer "%s", is %s', async (answer, status) => {
  const user = new TerminalUser()
  const outcome = user.requestAction('Press the key.', new Promise<object>(() => {}), 'hotkeyLost')
  user.submitAnswer(user.question!.id + 1, 'n')
  user.submitAnswer(user.question!.id, answer)
  expect(await outcome).toMatchObject({ status })
  expect(user.question).toBeUndefined()
})
