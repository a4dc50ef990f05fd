import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { powerShellHookScript, shellHookScript } from '../../src/session/agents/shared/hook-scripts.ts'

const pathArbitrary = fc.string({ unit: fc.constantFrom(...`a/\\ '’$%)보`), minLength: 1 })

test.each([shellHookScript, powerShellHookScript])(
  'the path of $fileName is recovered from its command',
  async (script) => {
    await fc.assert(
      fc.property(pathArbitrary, (path) => script.parseCommand(script.formatCommand(path, 'waiting')) === path),
      { seed: 1 },
    )
    expect(script.parseCommand(`cat ${script.fileName}`)).toBeUndefined()
  },
)
