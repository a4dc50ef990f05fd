import { AndroidLine, type AndroidLineConfig } from '../../../../phone/android/line.ts'
import { serveLine } from '../serve-line.ts'

serveLine((config: AndroidLineConfig) => new AndroidLine(process.env, config))
