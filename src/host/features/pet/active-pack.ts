import { Emitter } from '../../../common/emitter.ts'
import { getErrorMessage } from '../../../common/errors.ts'
import type { PetPack } from '../../../protocol/pet.ts'
import { DEFAULT_PACK_KEY } from '../../../protocol/pet-limits.ts'
import type { PackLibrary } from './library.ts'

/** The displayed pack: the selected one, or the default pack if the selected one fails to load. */
export class ActivePack {
  readonly changed = new Emitter()
  pack?: PetPack
  errorMessage?: string
  #generation = 0
  readonly #library: PackLibrary

  constructor(library: PackLibrary) {
    this.#library = library
  }

  async load(key: string, errorMessage?: string): Promise<void> {
    const generation = ++this.#generation
    try {
      const pack = await this.#library.get(key)
      if (generation !== this.#generation) return
      this.pack = pack
      this.errorMessage = errorMessage
      this.changed.emit()
    } catch (error) {
      if (key === DEFAULT_PACK_KEY) throw error
      if (generation === this.#generation) await this.load(DEFAULT_PACK_KEY, getErrorMessage(error))
    }
  }
}
