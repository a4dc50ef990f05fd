export const commonCatalog = {
  childProcess: {
    timedOut: '{program} did not finish within {seconds, number} s, so Bori stopped it.',
  },
  client: {
    hostStopped: 'Bori has stopped. Start it again with `bori`.',
  },
  editFile: {
    notText: '{path} is damaged or is not text, so it was left as it is. Open it in an editor and save it as UTF-8.',
    unencodable:
      '{path} is saved as {encoding}, which has no “{character}”, so it was left as it is. Leave that character out, or save the file as UTF-8.',
    readOnly: '{path} is read-only, so it was left as it is. Allow writing to it, or use another file.',
  },
  errors: {
    diskFull: 'The disk is full. Free some space and try again.',
    fileFailure: 'Bori cannot use {path}: {cause}. {remedy}',
    failed: 'That did not work ({cause}). Try again, and restart Bori if it keeps happening.',
    fieldIssue: '“{field}” {predicate}',
    valueIssue: 'the value {predicate}',
  },
  fileErrorCauses: {
    EACCES: 'permission is denied',
    EROFS: 'the disk is read-only',
    ENOTDIR: 'a file stands where a folder should be',
    EISDIR: 'a folder stands where a file should be',
    ELOOP: 'a link leads back to itself',
  },
  fileErrorRemedies: {
    EACCES: 'Give your user read and write access to it and to its folder, then try again.',
    EROFS: 'Make the disk writable, then try again.',
    ENOTDIR: 'Move that file away, then try again.',
    EISDIR: 'Move that folder away, then try again.',
    ELOOP: 'Remove that link, then try again.',
  },
  files: {
    notText: 'it is not saved as UTF-8',
    notFile: 'it is not a file',
    tooLarge: 'it is over {megabytes} MB',
  },
  json: {
    syntax:
      '{code, select, CommaExpected {a comma is missing before} ColonExpected {a colon is missing before} CloseBraceExpected {a closing brace is missing at} CloseBracketExpected {a closing bracket is missing at} UnexpectedEndOfString {a closing quote is missing after} ValueExpected {a value is missing at} InvalidEscapeCharacter {a backslash must be doubled in the text at} InvalidSymbol {double quotes are missing at} InvalidCommentToken {a comment is not allowed at} other {the JSON is not valid at}} line {line}, column {column}',
    notObject: 'it does not hold a JSON object',
    tooDeep: 'it is nested too deeply',
  },
  requirement: {
    apiKey: 'an API key, without spaces or non-English letters',
    hotkey: 'Ctrl, Alt or Command with a letter, digit or F key, as in Ctrl+Alt+Y',
    sipAddress: 'an address such as sip.example.com or sip.example.com:5060',
    sipAuthName: 'a name without spaces or quotes',
    sipUsername: 'the part before the @, without spaces',
  },
  schemaIssues: {
    mismatch: 'must be {requirement}, not {value}',
    unquoted: 'must be {requirement}',
    missing: 'is missing, and must be {requirement}',
    unknownKeys: 'has unknown keys: {keys}',
    invalid: 'cannot be {value}',
    emptyValue: 'an empty value',
    listValue: 'a list',
    objectValue: 'an object',
    secretValue: 'what it holds now',
    alternatives: '{others} or {last}',
    literal: '{value}',
    type: '{type, select, string {text in quotes} number {a number} int {a whole number} boolean {true or false} array {a list} tuple {a list} object {an object} record {an object} null {empty} undefined {empty} other {a value of another kind}}',
    format:
      '{format, select, url {a web address} email {an e-mail address} uuid {a UUID} guid {a UUID} date {a date such as 2027-01-31} datetime {a date and time such as 2027-01-31T09:00:00} other {text of another form}}',
    multiple: 'a multiple of {divisor, number}',
    bound: '{relation, select, min {at least} max {at most} above {more than} other {less than}} {limit, number}',
    size: 'must have {relation, select, min {at least} max {at most} other {exactly}} {limit, number} {origin, select, string {{limit, plural, one {character} other {characters}}} other {{limit, plural, one {item} other {items}}}}, not {size, number}',
  },
  store: {
    unreadable: '{path} cannot be read ({cause}). Bori has left it as it is: correct it or move it away.',
    sizeLimitExceeded: 'That was not saved, since {path} may not grow past {megabytes} MB.',
    newerVersion: '{path} was written by a newer Bori (format {version}). Update Bori to open it.',
  },
}
