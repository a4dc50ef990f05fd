import { declareType, type ServiceDefinition } from './service.ts'

/** In descending order of priority. */
export const PET_MOODS = ['needsYou', 'phone', 'listening', 'talking', 'error', 'working', 'thinking', 'idle'] as const

export type PetMoodName = (typeof PET_MOODS)[number]
export type PetReaction = 'celebrate' | 'fail' | 'wave'

export interface PetMoodState {
  mood: PetMoodName
  /** The number of sources that report `mood`. Shown in the badge. */
  count: number
}

export const petMoodService = {
  name: 'petMood',
  state: declareType<PetMoodState>(),
  events: declareType<{ reacted: PetReaction }>(),
  commands: {},
} as const satisfies ServiceDefinition
