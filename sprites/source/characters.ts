import { boriCharacter } from './bori.ts'
import { jebiCharacter } from './jebi.ts'

export const BUILT_IN_CHARACTERS = [boriCharacter, jebiCharacter]
