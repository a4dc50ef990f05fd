import { getMessages } from '../../common/localization.ts'
import type { AnimationName } from '../../protocol/pet.ts'
import type { PetMoodName, PetMoodState, PetReaction } from '../../protocol/pet-mood.ts'

export const MOOD_ANIMATIONS: Record<PetMoodName, AnimationName> = {
  needsYou: 'waiting',
  phone: 'phone',
  listening: 'listen',
  talking: 'talk',
  error: 'sulk',
  working: 'running',
  thinking: 'review',
  idle: 'idle',
}

export const REACTION_ANIMATIONS: Record<PetReaction, AnimationName> = {
  celebrate: 'celebrate',
  fail: 'failed',
  wave: 'waving',
}

const messages = getMessages('pet', 'moods')

/** Returns the `aria-label` of the pet button. */
export function formatAccessibleName(name: string, { mood, count }: PetMoodState): string {
  return messages.label({ name, mood: count > 0 ? `${messages[mood]()} (${count})` : messages[mood]() })
}
