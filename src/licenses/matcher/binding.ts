import { limitsItsAudience, speaksOfAnAudience } from './audience.js';
import { isPlainDisclaimer } from './disclaimer.js';
import { pointsAtOtherTerms } from './other-terms.js';
import { isListOfHolders, type Sentence } from './sentence.js';
import {
  concernsTerms,
  isAboutLiability,
  isAct,
  isDisclaimerWord,
  isFamiliar,
  isProperName,
  narrows,
  qualifies,
} from './vocabulary.js';
import { isNumber, LINK, spell, type Word } from './words.js';

/** Duties and locks that can be put in a programmer's words. */
export const BINDS_OR_BRANDS = new RegExp(
  '^(?:stay|leave|watermark|unlock|activat|decompil|disassembl|hosting|resel|owes?$' +
    '|patent|trade$|avoid|refrain|contract$|stops?$|meant|intended|indemn|arbitrat|entitle|sued?$|bound$|forfeit|telemetry|keys?$|deploy)',
);
/** A verb and its object open the sentence, and the verb does not just point the reader somewhere. */
const COMMAND = new RegExp(
  '^(?:please )?(?!(?:see|read|visit|note|check|thank|find|view|consult|review|have|all|both|for|in|on|at|to|of|by' +
    '|with|from|under|as|and|or|if|when|while|but|however|also|below|above|here|\\S+(?:ed|ing|[^s]s|ly))\\b)' +
    '[a-z]+ (?:an?|the|our|my|us|me|this|it|your)\\b',
);
/** The license is what the sentence speaks of. */
const OF_THE_LICENSE = new RegExp(
  '\\b(?:this|these|the|that|our) (?:above )?(?:license|terms|conditions)(?: above)? ' +
    '(?!(?:of|for|text|file)\\b)\\S|\\b(?:free(?! software)|clause|condition)\\b',
);

/** Whether a sentence has the grammar of a term: it obliges, forbids, permits, conditions, or says whom the work is for. */
export function mayBind(sentence: Sentence, said: Word[]): boolean {
  const { words, own, mentions } = sentence;
  if (said.some((word, index) => narrows(word, said[index - 1])) && !isAboutNotices(sentence)) return true;
  if (pointsAtOtherTerms(sentence) || limitsItsAudience(sentence) || speaksOfAnAudience(sentence)) return true;
  const isOfTerms = (word: Word, index: number): boolean =>
    concernsTerms(word) && !(sentence.isThirdParty && (word.text === 'used' || own[index - 1]?.text === 'we'));
  if (said.some(qualifies) && (mentions.length > 0 || own.some(isOfTerms)) && !creditsChanges(said)) return true;
  if (isPlainDisclaimer(words) || isAboutNotices(sentence) || isListOfHolders(sentence)) return false;
  if (own.some((word, index) => isBinding(word, own[index - 1], own[index + 1]))) return true;
  const hasLabel = words.length > 1 && words[1]!.offset > words[0]!.offset + words[0]!.raw.length + 1;
  if (words.at(-1)!.endsStatement && !hasLabel && COMMAND.test(spell(words))) return true;
  if (own.some((word, index) => saysWhatCanBeDone(word, own.slice(index + 1, index + 4)))) return true;
  const isDisclaimer = words.some(isAboutLiability);
  const isUsual = (word: Word): boolean =>
    isFamiliar(word) || isNumber(word) || isProperName(word) || (isDisclaimer && isDisclaimerWord(word));
  const isUnusual = !own.every(isUsual);
  return isUnusual && (/\byour?\b/.test(spell(own)) || (mentions.length === 0 && OF_THE_LICENSE.test(spell(words))));
}

/** "Zipper uses", "built using" and "Contact:" describe, where "use" and "contact us" may bind. */
function isBinding(word: Word, previous: Word | undefined, next: Word | undefined): boolean {
  if (word.isJoined || next?.isJoined || word.raw === 'COPYING' || (word.raw === 'Grant' && next && isProperName(next)))
    return false;
  if (BINDS_OR_BRANDS.test(word.text)) return true;
  if (!isAct(word) || word.text === 'uses') return false;
  if (word.text === 'use') return !/^(?:we|i|makes?|made)$/.test(previous?.text ?? '');
  if (word.text === 'using') return !/(?:ed|built|written|made)$/.test(previous?.text ?? '');
  return !(word.text === 'contact' && (next?.text === LINK || (word.startsSentence && word.precedesColon)));
}

/** "Can be run", "may be run" and "is to be used", but not "can be found". */
function saysWhatCanBeDone(word: Word, after: Word[]): boolean {
  if (!/^(?:can|could|will)$/.test(word.text) && !(/^(?:to|may)$/.test(word.text) && after[0]?.text === 'be'))
    return false;
  const verb = after.find(({ text }) => !/^(?:be|also)$/.test(text));
  return (
    !!verb &&
    (verb.text === 'end' || !isFamiliar(verb)) &&
    !isDisclaimerWord(verb) &&
    !/^(?:download|seen|access|reach|consult|read)/.test(verb.text)
  );
}

/** "The notices are for information only" says what the file is. */
function isAboutNotices({ own }: Sentence): boolean {
  return (
    /^(?:(?:\S+ ){0,3}(?:notices?|list|summary) (?:\S+ ){1,3}|provided )for (?:your )?(?:information|reference|convenience)/.test(
      spell(own),
    ) && own.every((word) => word.text === 'only' || word.text === 'use' || !(narrows(word) || isAct(word)))
  );
}

/** "A modified version of Zipper", as against "a modified license". */
const creditsChanges = (said: Word[]): boolean =>
  said.every(
    (word, index) =>
      !qualifies(word) ||
      (/^(?:modified|additional|further|formerly|previously)$/.test(word.text) &&
        /^(?:by|from|code|copy|copyrights?|known|called|information|details|contribut\w+|credits?)$/.test(
          said[index + 1]?.text ?? '',
        )),
  );
