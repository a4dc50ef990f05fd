import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempDisposableSync, readdirSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, posix, resolve } from 'node:path'
import { expect, test } from 'vitest'

const BASE = ['src/protocol', 'src/common']
const LIBRARIES = [...BASE, 'src/platform', 'src/session', 'src/voice', 'src/phone']
const BELOW_FEATURES = [...LIBRARIES, 'src/host/core', 'src/host/cli']
const BELOW_ROOT = [...BELOW_FEATURES, 'src/host/features/chat', 'src/host/features/voice']

/** Maps each directory to the directories that it may import from. */
const ALLOWED_IMPORTS: Record<string, string[]> = {
  'src/protocol': [],
  'src/protocol/settings': ['src/protocol'],
  'src/common': ['src/protocol'],
  'src/platform': BASE,
  'src/ui/chat': BASE,
  app: BASE,
  'src/session': [...BASE, 'src/platform'],
  'src/voice': [...BASE, 'src/platform'],
  'src/phone': [...BASE, 'src/platform', 'src/voice'],
  'src/host/core': LIBRARIES,
  'src/host/core/server': [...LIBRARIES, 'src/host/core'],
  'src/host/cli': [...LIBRARIES, 'src/host/core'],
  'src/host/features/chat': BELOW_FEATURES,
  'src/host/features/voice': BELOW_FEATURES,
  'src/host/features/chat/nested': [...BELOW_FEATURES, 'src/host/features/chat'],
  'src/host/launch': [...BELOW_ROOT, 'src/host'],
  'src/host': [...BELOW_ROOT, 'src/host/launch'],
}

/** Includes the actual files of src/host, so that a new one fails this test until biome.json lists it. */
const TARGETS = [
  ...[...BELOW_ROOT, 'src/host/launch', 'src/ui/chat', 'app', 'tests'].map((directory) => `${directory}/target.ts`),
  ...readdirSync('src/host').flatMap((name) => (name.endsWith('.ts') ? `src/host/${name}` : [])),
]

/** Lints `files` (content by path) with the project's configuration, and returns the paths that break `rule`. */
function listRejectedFiles(files: Record<string, string>, rule: string) {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'bori-lint-'))
  copyFileSync('biome.json', join(directory.path, 'biome.json'))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory.path, path)), { recursive: true })
    writeFileSync(join(directory.path, path), content)
  }
  const args = ['lint', '--vcs-enabled=false', '--reporter=json', '--max-diagnostics=none']
  const { stdout } = spawnSync(process.execPath, [resolve('node_modules/@biomejs/biome/bin/biome'), ...args], {
    cwd: directory.path,
    encoding: 'utf8',
    maxBuffer: 1e8,
  })
  const { diagnostics } = JSON.parse(stdout)
  return new Set(diagnostics.filter(({ category }) => category.endsWith(rule)).map(({ location }) => location.path))
}

test('the linter rejects exactly the imports that violate the layering', () => {
  const cases = Object.entries(ALLOWED_IMPORTS).flatMap(([directory, allowed]) =>
    TARGETS.map((target, index) => ({
      path: `${directory}/importer-${index}.ts`,
      specifier: `./${posix.relative(directory, target)}`.replace('./../', '../'),
      isAllowed: [directory, ...allowed].includes(posix.dirname(target)),
    })),
  )
  const files = Object.fromEntries(cases.map(({ path, specifier }) => [path, `import type { A } from '${specifier}'`]))
  const rejected = listRejectedFiles(files, 'noRestrictedImports')
  expect(cases.filter(({ path, isAllowed }) => rejected.has(path) === isAllowed)).toEqual([])
})

test.each([
  ['noRestrictedImports', { 'src/host/features/chat/a.ts': "await import('../voice/feature.ts')" }],
  ['noImportCycles', { 'src/voice/a.ts': "import './b.ts'", 'src/voice/b.ts': "import './a.ts'" }],
  ['noNodejsModules', Object.fromEntries([...BASE, 'src/ui/chat'].map((path) => [`${path}/a.ts`, "import 'node:fs'"]))],
])('%s rejects %j', (rule, files) => {
  expect(listRejectedFiles(files, rule)).toEqual(new Set(Object.keys(files)))
})
