import { getUiLocale } from './localization.ts'

const UNITS = ['B', 'KB', 'MB', 'GB']

export function formatByteCount(bytes: number): string {
  const exponent = Math.max(
    0,
    UNITS.findLastIndex((_, index) => bytes >= 1024 ** index),
  )
  const [unit, size] = [UNITS[exponent], bytes / 1024 ** exponent]
  return `${size.toLocaleString(getUiLocale(), { maximumFractionDigits: size < 10 ? 1 : 0 })} ${unit}`
}
