import type { catalog } from './en/index.ts'

/** ICU messages by feature, table and key. English defines the keys. */
export type Catalog = typeof catalog

/** Another locale's catalog. A missing message falls back to English; an unknown key is a compile error. */
export type Translation = {
  [Feature in keyof Catalog]?: { [Table in keyof Catalog[Feature]]?: Partial<Catalog[Feature][Table]> }
}
