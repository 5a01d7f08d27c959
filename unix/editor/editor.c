typedef int EbEditorComesHere;
