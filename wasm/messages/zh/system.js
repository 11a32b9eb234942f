// The Chinese for single words, for sentences that are only joined, and for the system's reasons.

export default {
  error: "错误",
  warning: "警告",
  notice: "提示",
  empty: "空文件",
  text: "文本",
  "{0} {1}": "{0} {1*}",
  "{0}: {1}": "{0}：{1}",
  "no such file or directory": "文件或文件夹不存在",
  "not a directory": "路径中有一段不是文件夹",
  "permission denied": "没有权限",
  "operation not permitted": "不允许此操作",
  "read-only file system": "文件系统是只读的",
  "no space left on device": "磁盘空间不足",
  "file too large": "文件太大",
  "name too long": "名称太长",
  "resource busy or locked": "文件正被占用",
  "there is no such program": "没有这个程序",
};
