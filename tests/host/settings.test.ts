import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { setUiLocale } from '../../src/common/localization.ts'
import { prepareCommandSettings } from '../../src/host/core/settings/command-settings.ts'
import { LiveSettings } from '../../src/host/core/settings/live-settings.ts'
import { editJson } from '../../src/platform/json-edit.ts'
import { type Paths, resolvePaths } from '../../src/platform/paths.ts'

let paths: Paths
beforeEach(() => {
  paths = resolvePaths({ BORI_HOME: mkdtempSync(join(tmpdir(), 'bori-settings-')) })
})
afterEach(() => {
  setUiLocale('en')
  rmSync(paths.home, { recursive: true })
})

const writeSource = (source: string) => writeFileSync(paths.settings, source)
const readSource = () => readFileSync(paths.settings, 'utf8')
const getMessages = (settings: LiveSettings) => settings.state.issues.map(({ message }) => message)
function loadSettings(source: string) {
  writeSource(source)
  return new LiveSettings(paths)
}

describe('reading', () => {
  test.each([
    ['trailing commas', '{"theme":"dark","chat":{"permissionMode":"acceptEdits",},}'],
    ['comments', '// mine\n{"theme":"dark", /* x */ "chat":{"permissionMode":"acceptEdits"} // y\n}'],
    ['a BOM and CRLF', '\ufeff{\r\n"theme":"dark",\r\n"chat":{"permissionMode":"acceptEdits"}\r\n}'],
    ['a repeated group', '{"chat":{"permissionMode":"acceptEdits"},"theme":"dark","chat":{"model":""}}'],
    ['annotations', '{"$schema":"x","_note":1,"theme":"dark","chat":{"permissionMode":"acceptEdits"}}'],
  ])('a file with %s reads as a clean one', (_, source) => {
    expect(loadSettings(source).state).toMatchObject({
      values: { theme: 'dark', chat: { permissionMode: 'acceptEdits' } },
      issues: [],
    })
  })

  test('an invalid value is reported, and the other values still apply', () => {
    const settings = loadSettings('{"theme":"dark","chat":{"permissionMode":"acceptEdits","idleMinutes":"soon"}}')
    expect(settings.current).toMatchObject({ theme: 'dark', chat: { permissionMode: 'acceptEdits', idleMinutes: 45 } })
    expect(getMessages(settings)).toEqual([
      '“chat.idleMinutes” must be a number, not “soon”. Until that is corrected, Bori uses 45.',
    ])
  })

  test('an invalid value falls back to the last valid one, while running and after a restart', () => {
    const settings = loadSettings('{"chat":{"permissionMode":"default","idleMinutes":7}}')
    writeSource('{"theme":"dark","chat":{"permissionMode":"bypassPermissions","idleMinutes":-1}}')
    const expected = { theme: 'dark', chat: { permissionMode: 'default', idleMinutes: 7 } }
    expect(settings.current).toMatchObject(expected)
    expect(new LiveSettings(paths).current).toMatchObject(expected)
    rmSync(paths.settings)
    expect(settings.state).toMatchObject({ values: { chat: { idleMinutes: 45 } }, issues: [] })
    expect(loadSettings('{"chat":{"idleMinutes":null}}').current.chat.idleMinutes).toBe(45)
  })

  test.each([
    '{"chat":{"permissionMode":"paln"}}',
    '{"chat":{"permissionMode": plan}}',
    '{"chat":"plan"}',
    '{"chat.permissionMode":"plan"}',
    '{"permission_mode":"plan"}',
    '{"Chat":{"permissionMode":"plan"}}',
    '{"chat":{\n# "permissionMode":"auto"\n}}',
    '{"version":2,"chat":{"permissionMode":"auto"}}',
    '[]',
    `{"a":${'['.repeat(100_000)}`,
  ])('with no last valid value, case %# uses the strictest mode and reports it', (source) => {
    for (const settings of [loadSettings(source), new LiveSettings(paths)]) {
      expect(settings.current.chat.permissionMode).toBe('plan')
      expect(getMessages(settings).join(' ')).toMatch(/“chat\.permissionMode”.*“plan”/)
    }
  })

  test('other safety settings also fall back to their strictest value', () => {
    const { lines, hotkeys } = loadSettings(
      '{"lines":{"use":"no","sip":{"transport":"TLS ","srtp":"true"}},"hotkeys":{"allow":"Y"}}',
    ).current
    expect([lines.use, lines.sip.transport, lines.sip.srtp, hotkeys.allow]).toEqual(['off', 'tls', true, ''])
  })

  test.each(['{"history":{"retentionDays":"365"}}', '{"history":{"retentionDays":3'])(
    '%s deletes no history',
    (source) => {
      const settings = loadSettings('{"history":{"retentionDays":30}}')
      writeSource(source)
      expect(settings.current.history.retentionDays).toBe(0)
      expect(getMessages(settings).join(' ')).toContain('“history.retentionDays”')
    },
  )

  test('a syntax error is located, and the readable values are used', () => {
    const settings = loadSettings('{"chat":{"permissionMode":"auto","model":"haiku"}}')
    writeSource('{\n  "theme": "dark"\n  "chat": { "permissionMode": "default"')
    expect(settings.current).toMatchObject({
      theme: 'dark',
      chat: { permissionMode: 'default', model: 'haiku' },
      lines: { use: 'auto' },
    })
    expect(getMessages(settings)).toEqual([expect.stringContaining('a comma is missing before line 3, column 3')])
  })

  test('no truncation of a valid file loosens the mode', () => {
    const source = '{"version":1,"theme":"dark","chat":{"model":"haiku","permissionMode":"plan"}}'
    const settings = loadSettings(source)
    for (let length = 0; length < source.length; length++) {
      writeSource(source.slice(0, length))
      expect([length, settings.current.chat.permissionMode]).toEqual([length, 'plan'])
      expect(() => settings.set('theme', 'light')).toThrow(/cannot be read/)
    }
  })

  test('a command reports each issue in the language of the file, and none once it is corrected', async () => {
    const settings = loadSettings('{"language":"ko", // 한국어\n"theme":"pink","mine":1}')
    setUiLocale('en')
    expect(await prepareCommandSettings(paths)).toEqual([
      expect.stringMatching(/settings\.json: “theme”에는 “pink” 대신 “auto”, “light”, “dark” 중 하나가 필요해요/),
      expect.stringContaining('“mine” 설정은 없어서'),
    ])
    writeSource('{"language":"ko"}')
    settings.refresh()
    expect(await prepareCommandSettings(paths)).toEqual([])
  })
})

describe('saving', () => {
  test.each<[string, string, unknown, string]>([
    ['\ufeff{ "theme" :  "dark" , "n": 1.0 }', 'theme', 'light', '\ufeff{ "theme" :  "light" , "n": 1.0 }'],
    ['{"theme":"dark","theme":"auto"}', 'theme', 'light', '{"theme":"dark","theme":"light"}'],
    ['{"theme":"pink"}', 'doNotDisturb', true, '{"theme":"pink", "doNotDisturb": true}'],
    [
      '{\r\n\t"theme": "dark" // mine \r\n}\r\n',
      'chat.model',
      'haiku',
      '{\r\n\t"theme": "dark", // mine \r\n\t"chat": {\r\n\t\t"model": "haiku"\r\n\t}\r\n}\r\n',
    ],
    ['{\n  "theme": "dark",\n}', 'language', 'en', '{\n  "theme": "dark",\n  "language": "en",\n}'],
    ['{\n  "language": "en", // a, b\n  "theme": "dark"\n}', 'theme', undefined, '{\n  "language": "en" // a, b\n}'],
    ['// later', 'theme', 'dark', '// later\n{\n  "version": 1,\n  "theme": "dark"\n}\n'],
  ])('changes only that setting’s bytes in %j', (before, path, value, after) => {
    loadSettings(before).set(path as never, value)
    expect(readSource()).toBe(after)
  })

  test('a rejected value or a damaged group changes nothing', () => {
    const settings = loadSettings('{"chat":5}')
    expect(() => settings.set('pet.size', 5000)).toThrow(/“pet\.size” must be at most \d+, not 5000/)
    expect(() => settings.set('chat.model', 'haiku')).toThrow(/“chat” must be an object/)
    expect(readSource()).toBe('{"chat":5}')
  })

  test('any sequence of edits gives the expected values and keeps every comment', async () => {
    const trivia = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* c, } */ ', ' // c, "a": {\n')
    const layouts = fc.tuple(fc.array(trivia, { minLength: 16, maxLength: 16 }), fc.constantFrom('', ','))
    const keys = fc.constantFrom(['a'], ['b'], ['g', 'a'], ['g', 'b'], ['h', 'i', 'a'])
    const edits = fc.array(fc.tuple(keys, fc.constantFrom(undefined, 2, '한"글', [1], { x: {} })), { maxLength: 8 })
    const countComments = (source: string) => source.split(' c, ').length
    const property = fc.property(layouts, edits, ([gaps, comma], steps) => {
      const tokens = ['{', '"a":1', ',', '"g"', ':', '{', '"a":1', comma, '}', ',', '"b":1', comma, '}']
      let source = tokens.map((token, index) => token + gaps[index]).join('')
      const commentCount = countComments(source)
      const expected = { a: 1, g: { a: 1 }, b: 1 }
      for (const [path, value] of steps) {
        source = editJson(source, path, value)
        let parent: any = expected
        for (const key of path.slice(0, -1)) {
          if (value !== undefined) parent[key] ??= {}
          parent = parent?.[key]
        }
        if (value === undefined) delete parent?.[path.at(-1)!]
        else parent[path.at(-1)!] = value
      }
      const errors: any[] = []
      expect([parse(source, errors, { allowTrailingComma: true }), errors]).toEqual([expected, []])
      expect(countComments(source)).toBe(commentCount)
    })
    await fc.assert(property, { seed: 12, numRuns: 1500 })
  })
})
