import { homedir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { getPackagePath, type Paths } from '../../../platform/paths.ts'
import { JsonStore } from '../../../platform/store.ts'
import { savedPositionSchema } from '../../../protocol/pet.ts'
import { PackLibrary } from './library.ts'

export function createPackLibrary({ home }: Paths): PackLibrary {
  return new PackLibrary({
    'built-in': getPackagePath('sprites', 'packs'),
    added: join(home, 'pets'),
    codex: join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'pets'),
  })
}

const positionFileSchema = z.object({ spot: savedPositionSchema.optional() })

export function createPositionStore({ home }: Paths): JsonStore<typeof positionFileSchema> {
  return new JsonStore(join(home, 'pet-place.json'), 1, positionFileSchema)
}
