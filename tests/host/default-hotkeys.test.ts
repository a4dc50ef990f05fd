import { afterEach, expect, test, vi } from 'vitest'

afterEach(() => void vi.unstubAllGlobals())

async function listDefaultHotkeys(platform: string) {
  vi.stubGlobal('navigator', { platform })
  vi.resetModules()
  const { hotkeys, audio } = (await import('../../src/protocol/settings.ts')).settingsSchema.parse({})
  return [...Object.values(hotkeys), audio.hotkey]
}

test('on Windows the default hotkeys are distinct, and none is a key that types with AltGr', async () => {
  const hotkeys = await listDefaultHotkeys('Win32')
  expect(new Set(hotkeys).size).toBe(hotkeys.length)
  for (const hotkey of hotkeys) expect(hotkey).toMatch(/^Ctrl\+Alt\+(F\d+|PageDown)$/)
  expect(await listDefaultHotkeys('MacIntel')).toContain('Ctrl+Alt+B')
})
