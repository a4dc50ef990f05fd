import {
  PET_MOODS,
  type PetMoodName,
  type PetMoodState,
  type PetReaction,
  petMoodService,
} from '../../../protocol/pet-mood.ts'
import type { ServiceHandle, ServiceRegistry } from '../server/services.ts'

/** Publishes the highest-priority mood among those that its sources have set. */
export class PetMoodAggregator {
  readonly #moods = new Map<string, PetMoodState>()
  readonly #service: ServiceHandle<typeof petMoodService>

  constructor(services: ServiceRegistry) {
    this.#service = services.provide(petMoodService, { state: () => this.state, commands: {} })
  }

  get state(): PetMoodState {
    const states = [...this.#moods.values()]
    const mood = PET_MOODS.find((candidate) => states.some((state) => state.mood === candidate)) ?? 'idle'
    return { mood, count: states.reduce((sum, state) => sum + (state.mood === mood ? state.count : 0), 0) }
  }

  /** Sets the mood of `source`, or clears it if `mood` is undefined. `count` is added to that mood's badge. */
  set(source: string, mood: PetMoodName | undefined, count = 0): void {
    if (mood) this.#moods.set(source, { mood, count })
    else this.#moods.delete(source)
    this.#service.notifyChanged()
  }

  emitReaction(reaction: PetReaction): void {
    this.#service.emit('reacted', reaction)
  }
}
