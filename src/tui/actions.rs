//! The one table of actions. It feeds the keys, the footer's hints, the help, the palette and the docs.

macro_rules! actions {
    ($($group:tt { $($action:ident $keys:literal $hint:literal $label:literal)* })*) => {
        /// Something that a user can do outside text entry. Its name is the one in a user's `[keys]`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Action { $($($action,)*)* }

        impl Action {
            pub fn about(self) -> About {
                match self { $($(Self::$action => About { group: $group, keys: $keys, hint: $hint, label: $label },)*)* }
            }
        }
    };
}

impl Action {
    /// Whether it acts on the hits or the background as they are on the screen.
    pub fn takes_results(self) -> bool {
        matches!(
            self,
            Self::Mark
                | Self::MarkAll
                | Self::Copy
                | Self::CopyAll
                | Self::FreezeBackground
                | Self::Activate
                | Self::DesignMutation
        )
    }

    /// Whether its key, if that is held with Ctrl, also works while text is being typed.
    pub fn works_anywhere(self) -> bool {
        matches!(self, Self::Save | Self::Suspend | Self::Repaint | Self::Quit)
    }

    /// How many rows it moves a selection, if it does. `page` is the number of rows on show.
    pub fn distance(self, page: usize) -> Option<isize> {
        let page = page.max(1) as isize;
        Some(match self {
            Self::Up => -1,
            Self::Down => 1,
            Self::PageUp => -page,
            Self::PageDown => page,
            Self::First => isize::MIN,
            Self::Last => isize::MAX,
            _ => return None,
        })
    }
}

/// A row of the table.
pub struct About {
    /// Its heading in the help.
    pub group: &'static str,
    /// The default keys, separated by spaces.
    pub keys: &'static str,
    /// A word or two for the footer.
    pub hint: &'static str,
    /// What the help and the palette call it.
    pub label: &'static str,
}

/// What a group of views answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Question {
    /// Its name in the row of views.
    pub word: &'static str,
    /// The heading of its actions in menus and the help.
    pub text: &'static str,
}

pub const SITES: Question = Question { word: "Sites", text: "Where are this motif's sites?" };
pub const GENE: Question = Question { word: "Gene", text: "What binds at a gene or a variant?" };
pub const PEAKS: Question = Question { word: "Peaks", text: "What do these peaks or promoters share?" };
pub const QUALITY: Question = Question { word: "Quality", text: "How good is this matrix?" };
pub const QUESTIONS: [Question; 4] = [SITES, GENE, PEAKS, QUALITY];

actions! {
    "Jobs" {
        TuneMatrix        ""           "matrix"      "Tune a matrix: edit a motif and watch its hits follow"
        OpenPromoter      ""           "promoter"    "A gene's promoter: which factors could bind there?"
        OpenPeaks         ""           "peaks"       "A peak set: which motifs are enriched in it?"
    }
    "Settings" {
        MorePseudocount   "+ ="        "pseudocount" "Raise the pseudocount by √2"
        LessPseudocount   "-"          "pseudocount" "Lower the pseudocount by √2"
        NextRule          "r"          "rule"        "Next pseudocount rule"
        NextBackground    "b"          "background"  "Next background: auto, uniform, record, input"
        FreezeBackground  "F"          "freeze"      "Freeze the background into numbers"
        StricterCutoff    "< ,"        "cutoff"      "Stricter cutoff"
        LooserCutoff      "> ."        "cutoff"      "Looser cutoff"
        NextKeep          "K"          "keep"        "Keep all hits, or the best per strand, site or sequence"
        Pin               "p"          "pin"         "Pin matrix and settings as the baseline"
        Unpin             "U"          "unpin"       "Unpin the baseline"
        Undo              "u"          "undo"        "Undo"
        Redo              "ctrl-r"     "redo"        "Redo"
    }
    "Matrix" {
        FindMotif         "f"          "find motif"  "Find a motif: open ones and JASPAR"
        FindGene          "@ ctrl-g"   "find gene"   "Find a gene in the annotation"
        NextMotif         "n"          "motif"       "Next open motif"
        PreviousMotif     "N"          "motif"       "Previous open motif"
        EditMatrix        ""           "edit"        "Edit the matrix as text"
        NewMotif          ""           "new"         "New motif: type or paste a matrix"
        RenameMotif       ""           "rename"      "Rename the motif"
        CloseMotif        ""           "close"       "Close the motif"
        CloseOtherMotifs  ""           "close"       "Close all other motifs"
        ReverseComplement "R"          "reverse"     "Reverse-complement the matrix"
        MakePalindromic   "P"          "palindrome"  "Make the matrix palindromic"
        Trim              "T"          "trim"        "Trim weak flanks"
        Rebuild           "B"          "rebuild"     "Rebuild the matrix from marked hits"
        AddMarked         "&"          "add marked"  "Add the marked hits to the matrix's own sites"
        AlignSites        "|"          "align"       "Align sites (footprints) of unequal length"
        Refine            "E"          "refine"      "Refine this matrix by Gibbs sampling"
        JoinPair          "J"          "join"        "Join the motif and its selected partner into one matrix"
        NextGrid          "v"          "numbers"     "Show counts, probabilities, log-odds or information"
        RaiseCell         "i"          "count"       "Increase the selected cell"
        LowerCell         "d"          "count"       "Decrease the selected cell"
        InsertColumn      "I"          "insert"      "Insert an even column before the selected one"
        InsertSpacer      "_"          "spacer"      "Insert a spacer after the selected column"
        DeleteColumn      "X delete"   "delete"      "Delete the selected column"
    }
    "Hits" {
        Filter            "/"          "filter"      "Filter hits by sequence, strand or value"
        Sort              "s"          "sort"        "Sort by a column"
        ReverseSort       "S"          "reverse"     "Reverse the order"
        Mark              "space m"    "mark"        "Mark or unmark the hit; in a ranking, unfold look-alikes"
        MarkAll           "a"          "mark all"    "Mark all listed hits"
        ClearMarks        "A"          "unmark"      "Clear this motif's marks"
        Copy              "y"          "copy"        "Copy the hit to the clipboard"
        CopyAll           "Y"          "copy all"    "Copy all listed hits"
    }
    "Views" {
        ChooseView        "5"          "all views"   "All views, by the question that they answer"
        NextView          "]"          "views"       "Next view"
        PreviousView      "["          "views"       "Previous view"
    }
    { SITES.text } {
        ShowHits          "H"          "hits"        "Hits: every site that passes the cutoff"
        ShowChanges       "c"          "changes"     "Changes: hits lost and gained by the last change"
        ShowScores        ""           "scores"      "Scores: their distribution, against chance"
        ShowMap           "M"          "map"         "Map of hits along the sequences"
    }
    { GENE.text } {
        ShowLocus         "0"          "locus"       "Locus: all open motifs along one promoter or sequence"
        ShowVariants      "9"          "variants"    "Variants: the sites that a mutation or SNP creates or destroys"
    }
    { PEAKS.text } {
        RankLibrary       "L"          "library"     "Library: rank known motifs by enrichment"
        Discover          "D"          "discover"    "Discover new motifs"
        ShowSpacing       "V"          "spacing"     "Spacing: partners at a preferred distance"
        ShowSequences     "W"          "sequences"   "Sequences: how likely each is to hold a site"
    }
    { QUALITY.text } {
        ShowEvaluation    "e"          "evaluate"    "Evaluate: does it tell the sequences from a control?"
        ShowSweep         "w"          "sweep"       "Sweep the pseudocount, to find the best"
        SweepCutoff       "C"          "cutoffs"     "Sweep the cutoff against a control"
        ShowSimilar       "~"          "similar"     "Similar motifs: which known factor is it like?"
    }
    "Locus" {
        ZoomIn            ")"          "zoom"        "Zoom in, towards the letters"
        ZoomOut           "("          "zoom"        "Zoom out, towards the whole sequence"
        NextSequence      "}"          "gene"        "Next gene, region, record or variant"
        PreviousSequence  "{"          "gene"        "Previous gene, region, record or variant"
        GoToSequence      "#"          "go to"       "Go to a loaded gene, region, record or variant by name"
        TypeOver          "*"          "type over"   "Mutate the sequence: type over, insert or delete letters"
        DesignMutation    "!"          "knock out"   "Design a mutation that destroys the selected site"
        ClearEdits        ""           "clear"       "Clear all edits of the sequence"
    }
    "Files" {
        Open              "o"          "open"        "Open a file: sequences, motifs or a session"
        OpenMotifs        ""           "open"        "Open a file as motifs"
        OpenSequences     ""           "open"        "Open a file as sequences"
        AddSequences      "O"          "add"         "Add a file of sequences to the loaded ones"
        TypeSequences     ""           "type"        "Type or paste sequences"
        Reload            ""           "reload"      "Reload the input files"
        Save              "ctrl-s"     "save"        "Save the session"
        SaveAs            ""           "save as"     "Save the session under another name"
        PackSession       ""           "pack"        "Pack the session with its sequences, to send or share"
        Export            "x"          "export"      "Export a table, hits, matrix, logo or plot"
        Notes             "t"          "notes"       "Read or edit the notes"
        Recent            ""           "recent"      "Resume or open a recent session"
        Demo              ""           "demo"        "Demo: the λ repressor on its phage"
    }
    "Moving" {
        Activate          "enter"      "choose"      "Edit, inspect or apply what is selected"
        Back              "esc"        "back"        "Back out"
        NextPane          "tab"        "pane"        "Next pane"
        PreviousPane      "shift-tab"  "pane"        "Previous pane"
        MatrixPane        "1"          "matrix"      "Go to the matrix"
        SettingsPane      "2"          "settings"    "Go to the settings"
        PssmPane          "3"          "PSSM"        "Go to the PSSM"
        HitsPane          "4"          "hits"        "Go to the hits"
        Up                "up k"       "move"        "Up"
        Down              "down j"     "move"        "Down"
        Left              "left h"     "step"        "Left, or step a setting down"
        Right             "right l"    "step"        "Right, or step a setting up"
        PageUp            "pgup"       "page"        "A page up"
        PageDown          "pgdn"       "page"        "A page down"
        First             "home g"     "first"       "To the first"
        Last              "end G"      "last"        "To the last"
    }
    "Workbench" {
        Palette           ":"          "commands"    "Command palette: find any action by what you call it"
        Help              "? f1"       "help"        "Help"
        Zoom              "z"          "zoom"        "Zoom the pane to the whole screen"
        NextTheme         ""           "theme"       "Next theme"
        ToggleMouse       ""           "mouse"       "Mouse on or off, so that text can be selected"
        Repaint           "ctrl-l"     "repaint"     "Repaint the screen"
        Suspend           "ctrl-z"     "suspend"     "Suspend to the shell"
        Quit              "q ctrl-c"   "quit"        "Quit"
    }
}
