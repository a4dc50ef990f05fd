import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import type { HostClient } from '../../src/common/client.ts'
import { dispose } from '../../src/common/disposable.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import { listFiles } from '../history/fixtures.ts'
import { createSandbox } from '../kit/sandbox.ts'

export const FIXTURE_DIRECTORY = getPackagePath('tests', 'fixtures', 'home-0.1.0')

/** Creates a sandbox that holds a copy of the fixture, with its placeholders substituted. */
export async function installReleasedHome() {
  const sandbox = await createSandbox()
  sandbox.env.TZ = 'Asia/Seoul'
  const substitute = (content: string) =>
    content
      .replaceAll('/FIXTURE_ROOT', sandbox.root)
      .replaceAll('FIXTURE_SLUG', sandbox.root.replace(/[^a-z\d]/gi, '-'))
      .replaceAll('FIXTURE_PORT', new URL(sandbox.model.url).port)
  for (const source of listFiles(FIXTURE_DIRECTORY)) {
    const target = join(sandbox.root, substitute(relative(FIXTURE_DIRECTORY, source)))
    const content = /\.(db|png|webp)$/.test(source) ? readFileSync(source) : substitute(readFileSync(source, 'utf8'))
    mkdirSync(dirname(target), { recursive: true })
    writeFileSync(target, content, { mode: statSync(source).mode & 0o700 })
    if (!source.endsWith('.db')) continue
    using index = new DatabaseSync(target)
    index.function('substitute', (value) => (typeof value === 'string' ? substitute(value) : null))
    index.exec('UPDATE conversations SET cwd = substitute(cwd); UPDATE messages SET text = substitute(text)')
  }
  return sandbox
}

/** Resolves to the current state of the service `name`. */
export function readState(page: HostClient, name: string): Promise<any> {
  return new Promise((resolve) => {
    const unsubscribe = page.getService<any>(name).watch((state) => {
      resolve(state)
      queueMicrotask(() => dispose(unsubscribe))
    })
  })
}
