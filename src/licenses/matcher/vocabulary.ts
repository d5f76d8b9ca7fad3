import { isCapitalized, LINK, singular, type Word } from './words.js';

type WordTest = (word: Word) => boolean;

export function oneOf(list: string): WordTest {
  const words = new Set(list.trim().split(/\s+/).map(singular));
  return (word) => words.has(singular(word.text));
}

const startsWithOneOf = (list: string): RegExp => new RegExp(`^(?:${list.trim().split(/\s+/).join('|')})`);

/** Words that make a sentence a limit, whatever it is about. */
const isRestrictingWord = oneOf(`
  nobody solely until obliged obligation fee pay paid paying payment charge royalty buy bought sell sold selling sale
  resale resell money usd eur ban banned barred deny denied refuse refused void invalid lapse revoke revoked withdrawn
  cease trial temporary profit nonprofit hobby hobbyist student employee subscriber patron resident citizen competitor
  government police weapon nuclear evil rider addendum amendment eula unlicensed secret mandatory nc nd saas
  retracted rescinded suspended cancelled canceled disregard superseded revoking paywall royalties nda
  embargo embargoed unpublished noai noderivatives noderivs violation violate crime theft piracy infringes invoice
  capped price dollars euros strictly unwelcome unavailable breach`);

/** Words that negate, oblige or single out, and so limit whatever their sentence is about. */
const isNarrowingWord = oneOf(`
  no not non nor never neither none cannot only except excepting unless must shall should require required requirement
  need needed agree agreed accept necessary nothing away alone cost demo days months personal private internal member
  customer staff sponsor closed production limited limit valid ignore obsolete maximum outside affiliated`);

/** Words that qualify a statement, and so make a condition of one about use. */
export const qualifies = oneOf(`
  but however may if when whenever while otherwise instead without within less than subject additional extra further
  modified amended altered custom formerly previously`);

const LIMITING_STEM = startsWithOneOf(`
  [$€£] (?:non|un)?comm?erci nonfree prohibit forbid disallow restrict exclusiv proprietar
  confidential unauthori[sz] illegal unlawful expir terminat revoca purchas subscription revenue compet[ei]
  evaluat educational militar surveillance ethical notwithstanding supersed overrid prevail consent approval
  corporations$ businesses$ monetiz eligib`);

/** The same ideas in other languages. Longer foreign text is refused anyway, for being unfamiliar. */
const FOREIGN_LIMIT = startsWithOneOf(`
  (?:nicht|nur|keine?[nr]?|seulement|pas|sauf|s[oó]lo|solamente|apenas|somente|n[aã]o|niet|geen|alleen|nie)$
  (?:tylko|endast|inte|ikke|kun|pouze|sadece|hanya|tidak|vain|cấm|không)$ verbot untersag gewerb kom+er[zcs]
  payant weiterverk ausgeschlossen [a-z]*pflichtig privat interdi uniquement
  prohibid proibid vietat verbod zabron zakaz yasak ticari dilarang
  jinzhi (?:fei)?shang(?:yong|ye) jingong kinshi sh(?:ou?|ō)y(?:ou?|ō)$ hieiri zapre[stš] nel['’]?z[yij]a tol['’]?ko$ kom+erch`);
const OTHER_SCRIPT_LIMIT =
  /[禁仅僅只勿不须須]|[商学學][用业業习習]|限[于於定]|[付收][费費]|のみ|금지|상업|запре|только|коммерч|нельзя/u;
const LIMITING_LINK = new RegExp(
  'eula|commercial|commons-?clause|pricing|purchase|polyform|proprietary|/(?:by-n[cd]|terms|buy)\\b' +
    '|^(?:terms|restrictions?)\\.|licen[sc]e[-_.](?:enterprise|pro|ee)\\b|\\b(?:enterprise|pro|ee)[-_/]licen[sc]e',
  'i',
);

export function restricts(word: Word): boolean {
  if (word.text === LINK) return LIMITING_LINK.test(word.raw);
  const { text } = word;
  return isRestrictingWord(word) || [LIMITING_STEM, FOREIGN_LIMIT, OTHER_SCRIPT_LIMIT].some((stem) => stem.test(text));
}

/** "A required notice" obliges nobody. */
export function narrows(word: Word, previous?: Word): boolean {
  if (word.text.startsWith('require') && /^(?:a|our)$/.test(previous?.text ?? '')) return false;
  return isNarrowingWord(word) || /n['’]t$|^exclu[ds]|^exceptions?$/.test(word.text);
}

/** A word with which someone limits, conditions or withdraws a permission. */
export const isLimiting = (word: Word): boolean => restricts(word) || narrows(word) || qualifies(word);

/** Limiting words that are also parts of the names of people and companies. */
export const isCommonInNames = oneOf('may limited government member day ban pas kun nie require custom secret price');

/** The small words of personal names, company forms and spelled-out addresses. */
export const joinsName = oneOf('van von der den dem de del della di da dos du la le ter bin dot sp z o r');

export const isCompanyForm = oneOf('gmbh mbh ag kg ug sarl srl bv nv oy ab ltda');

/** Groups, fields and editions to which a permission could be confined. They also occur in the names of holders. */
export const isAudience = oneOf(`
  school academia academic university universities education teaching teacher classroom research researcher charity
  charities church bank enterprise startup industry industries army armies friend partner
  buyer purchaser backer donor insider premium professional preview study learning training
  ai europe domestic territory country countries seat`);

/** What a licensee does or is let do, and who a licensee is. */
export const isAct = oneOf(`
  use using usage user anyone everyone whoever else permission permit permitted allow allowed grant granted right
  licensee redistribute redistribution distribute modify copying sublicense reserved authorized reject companies businesses entities
  separately send give ask contact notify register donate display mention keep remove delete obey comply stop renew`);

const isOfTerms = oneOf(`
  used you your who those license licensed licensing terms condition clause agreement free apply applies distributed
  distribution modification available covered people purpose`);

/** Words about who may do what. */
export const concernsTerms = (word: Word): boolean => isAct(word) || isOfTerms(word);

/** What notices, titles and credits are made of. No sentence built from these alone takes a permission away. */
export const isFamiliar = oneOf(`
  ${LINK} + a an the this these that it its is are was were be been being has have of and or to in on at by for
  from with as which also all any each both either other such same we our i my me you your here there hereby
  herein see refer read find found please visit can more detail information full complete text copy copies
  copyright copyrighted c s present original portion part author contributor owner holder respective individual
  organization affiliate subsidiaries contribution inc llc ltd gmbh corp corporation co company foundation team
  group project community developer maintainer et al software program library package module component code source
  file work product tool framework application content documentation binary binaries repository directory folder
  root top level tree main distribution form license licensed licensing release released distributed published
  provided made available covered governed under terms condition following follow below above set forth described
  stated specified contained include included including accompanying along attached located listed named called
  reproduced written notice free open public general version v later dual option choice choose alternatively two
  three applies apply standard official legal summary title name url link id identifier spdx date year yyyy
  fullname based derived adapted ported fork forked copied taken developed created maintained contributed contain
  viewed view exact entire whole wholly always additionally note regarding about learn according accordance
  pursuant corresponding section comment verbatim laid given offered shipped supplied comes bundled independent
  several various many one some list history revision email home homepage address ownership derivative log
  protected dependencies externally begin end th st rd third party debian gnu linux system online website page
  copying lesser readme permissive osi approved january february march april june july august september october
  november december
  obtain obtained obtaining receive received getting get appear appears appearing accompany accompanies accompanied
  enclosed packaged packaging placed put location material authorship retained owned
  dated specific detailed applicable relevant
  description overview introduction preamble appendix statement header heading footer line next
  chosen known aka referred hereinafter hereafter collectively namely plain readable format expression short
  document src lib api sdk core subdirectory
  subdirectories directories archive jar parent initial inception onward respectively usa question
  consortium institute laboratory association incorporated
  technologies technology initiative control metadata manual guide wiki reading copyleft liberal simple
  local universal faq freely distributable redistributable`);

/** Words that tell where a work came from or what it is, which makes the rest of their sentence a description. */
export const isDescriptive = oneOf(`
  written developed created maintained contributed based derived adapted ported fork forked copied taken inspired
  thanks originally automatically interface`);

/** Says that some of the work came from elsewhere. */
export const CREDITS = new RegExp(
  '\\b(?:based (?:up)?on|(?:derived|adapted|ported|taken|borrowed|copied|code) from|(?:fork|port|courtesy) of' +
    '|includes|contains|incorporates|bundle[sd]|uses|portions)\\b',
);

/** What a clause about keeping notices is made of. */
export const isNoticeWord = oneOf(`
  copyright permission license notice statement text list condition disclaimer paragraph next preceding foregoing
  original entire entirety complete full existing prior current intact verbatim all any both in
  with as well including retain reproduce include included contain keep kept preserve preserved retained reproduced
  appear copy copies substantial portion documentation material provided accompanying distribution warranty
  warranties author authorship attribution shall must`);

export const isAboutLiability = oneOf('warranty warranties liable liability disclaim disclaimed merchantability');

export const isDisclaimerWord = oneOf(`
  warranty warranties liable liability disclaim disclaimed disclaimer merchantability merchantibility merchantablity fitness
  particular purpose express expressed expressly implied kind basis event claim damage whether action contract tort
  negligence out arising connection direct indirect incidental special exemplary consequential noninfringement
  infringement whatsoever loss lost data even advised possibility regard supplier resulting caused satisfactory
  quality procurement substitute goods services profits business interruption theory strict title hereunder party
  documentation maintenance support updates enhancements law extent applicable accuracy punitive tortious dealings
  performance specifically respect responsible held merchantable representation hope will useful guarantee
  limitation liabilities responsibility suitability fit reliability correctness completeness error defect fault
  failure injury harm expense risk way circumstances manner nature related relating statutory legal equity result
  foreseeable notified inability`);

/** Words whose presence or absence inside a license's terms changes nothing. */
export const isFiller = oneOf(`
  ${LINK} a an the this these that its their his her and or of to is are be hereby above below following other s
  â b c d e f g h i j k l m n o p ii iii iv v vi vii`);

/** Interchangeable names for the licensed thing. */
export const isSubject = oneOf('software program library work material code file package product project');

export const isHolder = oneOf('holder owner author contributor organization regents isc');

/** Links between the names of several holders. */
export const joinsHolders = oneOf('copyright any by for name nor co inc supplier affiliate limited employee');

export const isProperName = (word: Word): boolean => isCapitalized(word) && !isFamiliar(word);
